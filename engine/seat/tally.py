"""Keeping count from public events, for a player who has views of a game and not its state."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from engine.events import SeatResigned, SeatReturned, StepSkipped, TilePlaced
from engine.moves import Move
from engine.rules.figures import CHAIN_COUNT, STARTING_CASH
from engine.rules.rulesets import Rules
from engine.seat.knowledge import Holding, Knowledge, holdings_of
from engine.seat.view_types import View


@dataclass(frozen=True, slots=True)
class Tally:
    """What every seat can know and a view may leave out."""

    rules: Rules
    cash: tuple[int, ...]
    shares: tuple[tuple[int, ...], ...]
    """By seat, then in chain order."""
    resigned: tuple[int, ...] = ()
    idle_turns: int = 0

    @classmethod
    def start(cls, rules: Rules, players: int) -> Tally:
        """The count before a game's first event."""
        return cls(rules, (STARTING_CASH,) * players, ((0,) * CHAIN_COUNT,) * players)

    def after(self, events: Iterable[object]) -> Tally:
        """The count after the next events, each given once. What is no game event is ignored."""
        cash, shares = [*self.cash], [[*held] for held in self.shares]
        resigned, idle_turns = {*self.resigned}, self.idle_turns
        for event in events:
            for transfer in getattr(event, "transfers", ()):
                cash[transfer.seat] += transfer.cash
                shares[transfer.seat][self.rules.chains.index(transfer.chain)] += transfer.shares
            if isinstance(event, TilePlaced):
                idle_turns = 0
            elif isinstance(event, StepSkipped) and event.step == "place":
                idle_turns += 1
            elif isinstance(event, SeatResigned):
                resigned.add(event.seat)
            elif isinstance(event, SeatReturned):
                resigned.discard(event.seat)
        return Tally(
            self.rules, tuple(cash), tuple(map(tuple, shares)), tuple(sorted(resigned)), idle_turns
        )

    @property
    def holdings(self) -> tuple[Holding, ...]:
        return holdings_of(self.rules, self.cash, self.shares)

    def knowledge(self, seat: int, view: View, legal_moves: Iterable[Move]) -> Knowledge:
        """What the seat knows, given its view and its moves as of the last event counted."""
        return Knowledge(
            rules=self.rules,
            seat=seat,
            view=view,
            legal_moves=tuple(legal_moves),
            holdings=self.holdings,
            resigned=self.resigned,
            idle_turns=self.idle_turns,
        )
