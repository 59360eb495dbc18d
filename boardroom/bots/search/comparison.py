"""Trying several moves on the same imagined deals, so that luck favours none.

A trial lasts two rounds and is then evaluated: played to the end, it would cost five times as much
and say mostly who drew well.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from math import ceil, log2, sqrt
from random import Random
from statistics import fmean
from typing import NamedTuple, TypeAlias

import engine
from boardroom.bots.heuristics.tuned_weights import TUNED
from boardroom.bots.position import Position
from boardroom.bots.search.chances import FITTED_TEMPERATURES, Temperature, chances, wins
from boardroom.bots.search.playout import Playout
from engine import Buy, ChooseDefunct, ChooseSurvivor, Dispose, Found, Knowledge, Move, Place

Budget: TypeAlias = Callable[[int], float]
"""From the work done so far, in turns, to the part of the budget that is spent."""

_TURNS_TO_EVALUATE = 4
_ROUNDS = 2
_ENDGAME = 0.12
"""With less than this part of the game left, a trial is played to the end."""


class Lead(NamedTuple):
    """How much more often one move wins than another, and the standard error of that."""

    mean: float
    error: float


class Trials:
    """The position that a seat must move in, with the unseen tiles dealt one way after another."""

    def __init__(self, known: Knowledge, chance: Random) -> None:
        self._known, self._chance = known, chance
        self._dealer, self._game = engine.Dealer(known), Position.of(known)
        self._number = known.rules.chains.index
        self._weights_by_seat = [TUNED] * len(self._game.seats)
        self._turn = self._game.seats.index(known.view.turn)
        self.deal()

    def deal(self) -> None:
        state = self._dealer.deal(self._chance)
        self._hands = [state.hands[seat] for seat in self._game.seats]
        self._deck = [tile.bit for tile in reversed(state.deck[state.drawn :])]

    def after(self, move: Move) -> Playout:
        """The present deal, once the move is made and the rules of thumb have ended the turn."""
        game = self._game.dealt(self._hands, self._deck)
        playout = Playout(game, self._weights_by_seat, self._turn, self._known.idle_turns)
        match move:
            case Buy(shares, end_game):
                for chain in map(self._number, shares):
                    game.transfer(0, chain, 1, game.prices[chain])
                playout.pass_turn(end_game)
                return playout
            case Place(tile):
                playout.place(tile.bit)
            case Found(name):
                assert self._known.view.last_tile is not None
                playout.found(self._known.view.last_tile.bit, self._number(name))
            case _:
                self._finish_merger(playout, move)
        playout.finish_turn()
        return playout

    def _finish_merger(
        self, playout: Playout, move: ChooseSurvivor | ChooseDefunct | Dispose
    ) -> None:
        merger = self._known.view.merger
        assert merger is not None
        tile, chains = merger.tile.bit, playout.game.touched(merger.tile.bit)
        if isinstance(move, ChooseSurvivor):
            return playout.merge(tile, chains, self._number(move.chain))

        survivor, settled = self._number(merger.survivor), [*map(self._number, merger.settled)]
        if isinstance(move, ChooseDefunct):
            chains.sort(key=lambda chain: chain != self._number(move.chain))
        else:
            settled.append(defunct := self._number(merger.defunct))
            playout.dispose(0, defunct, survivor, move.sell, move.trade)
            others = [playout.game.seats.index(seat) for seat in merger.to_dispose[1:]]
            playout.dispose_in_turn(defunct, survivor, others)
        return playout.merge(tile, chains, survivor, settled)


class Comparison:
    """The trials of one decision. A move that has been left out of a deal must not come back."""

    def __init__(
        self, known: Knowledge, rng: Random, temperature: Temperature | None = None
    ) -> None:
        self.turns = 0
        """The work done so far."""
        self.spent: Budget = lambda turns: 0.0
        """No trial starts once this reaches 1."""
        self._moves, self._trials = known.legal_moves, Trials(known, rng)
        self._temperature = temperature or FITTED_TEMPERATURES[len(known.holdings)]
        self._outcomes: dict[Move, list[list[float]]] = defaultdict(list)
        """For each deal, the chances of each seat from the mover's on."""

    def shortlist(self, certain: Sequence[Move], most: int) -> list[Move]:
        """The `certain` moves, and up to `most` in all of those that evaluate best with no play."""
        others, room = [move for move in self._moves if move not in certain], most - len(certain)
        if len(others) > room:
            glances = self._try_each(others, 0)
            others = sorted(glances, key=lambda move: glances[move][0], reverse=True)[:room]
        return [*certain, *others]

    def try_on_a_new_deal(self, field: Sequence[Move]) -> None:
        """Try each move on a new deal, which counts only if the budget lasts for them all."""
        self._trials.deal()
        outcomes = self._try_each(field, _ROUNDS)
        if len(outcomes) == len(field):
            for move, outcome in outcomes.items():
                self._outcomes[move].append(outcome)

    def winner(self, field: Sequence[Move], head_start: float = 0.0) -> Move:
        """Spend the budget, halving the field at even steps. The first move has the head start."""
        first, stages = field[0], ceil(log2(len(field)))

        def score(move: Move) -> float:
            return sum(self._own(move), head_start if move == first else 0.0)

        for stage in range(1, stages + 1):
            while self.spent(self.turns) < stage / stages:
                self.try_on_a_new_deal(field)
            field = sorted(field, key=score, reverse=True)[: ceil(len(field) / 2)]
        return field[0]

    def deals(self, move: Move) -> int:
        return len(self._outcomes[move])

    def chances_after(self, move: Move) -> list[float]:
        """For each seat in turn order, from the mover's on."""
        return [fmean(seat) for seat in zip(*self._outcomes[move], strict=True)]

    def lead(self, move: Move, over: Move, since: int = 0) -> Lead:
        """One move's lead over another, on the deals that they shared from number `since` on."""
        pairs = zip(self._own(move)[since:], self._own(over)[since:], strict=False)
        gaps = [one - other for one, other in pairs]
        mean = fmean(gaps)
        spread = sum([(gap - mean) ** 2 for gap in gaps]) / max(len(gaps) - 1, 1)
        return Lead(mean, sqrt(spread / len(gaps)))

    def _own(self, move: Move) -> list[float]:
        return [outcome[0] for outcome in self._outcomes[move]]

    def _try_each(self, moves: Sequence[Move], rounds: int) -> dict[Move, list[float]]:
        """Try the moves on one deal, for as long as the budget lasts."""
        outcomes = {}
        for move in moves:
            if self.spent(self.turns) >= 1.0:
                break
            outcomes[move] = self._try(move, rounds)
        return outcomes

    def _try(self, move: Move, rounds: int) -> list[float]:
        playout = self._trials.after(move)
        if playout.over:
            self.turns += _TURNS_TO_EVALUATE
            return wins(playout.game)
        if rounds and playout.game.time_left() < _ENDGAME:
            self.turns += 1 + playout.play()
        else:
            self.turns += _TURNS_TO_EVALUATE + playout.play(rounds * len(playout.weights_by_seat))
        return chances(playout, self._temperature)
