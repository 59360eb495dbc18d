"""All that one seat can know: its view, and what it can count from public events."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from engine.moves import Move
from engine.rules.rulesets import Rules, check_seat
from engine.seat.view import view
from engine.seat.view_types import View
from engine.state import State
from engine.turn.legal import moves_for


@dataclass(frozen=True, slots=True)
class Holding:
    """A seat's cash and shares. Every change to them is public, even where the totals are not."""

    cash: int
    shares: Mapping[str, int] = field(hash=False)


@dataclass(frozen=True, slots=True)
class Knowledge:
    """What a bot is given. It holds nothing about other hands or the order of the deck."""

    rules: Rules
    seat: int
    view: View
    legal_moves: tuple[Move, ...]
    holdings: tuple[Holding, ...]
    """By seat, as a player who keeps count knows them."""
    resigned: tuple[int, ...]
    idle_turns: int
    """Turns in a row in which no tile was placed."""


def knowledge(state: State, seat: int) -> Knowledge:
    """What a seat knows if it has kept count. A `Tally` gives the same from views and events."""
    check_seat(seat, state.players)
    return Knowledge(
        rules=state.rules,
        seat=seat,
        view=view(state, seat),
        legal_moves=moves_for(state, seat),
        holdings=holdings_of(state.rules, state.cash, state.shares),
        resigned=state.resigned,
        idle_turns=state.idle_turns,
    )


def holdings_of(
    rules: Rules, cash: Sequence[int], shares: Sequence[Sequence[int]]
) -> tuple[Holding, ...]:
    return tuple(
        Holding(dollars, dict(zip(rules.chains, held, strict=True)))
        for dollars, held in zip(cash, shares, strict=True)
    )
