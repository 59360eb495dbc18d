"""A player that tries its moves over many imagined deals, and keeps halving the field.

Every move is tried on the same deals, so that luck favours none. A trial lasts two rounds and is
then evaluated: played to the end, it would cost five times as much and say mostly who drew well.
"""

import random
import time
from collections.abc import Callable
from math import ceil, exp, log2
from typing import TypeAlias

from boardroom.bots.search.evaluation import evaluate
from boardroom.bots.search.fitted_weights import FITTED
from boardroom.bots.search.playout import Playout
from boardroom.bots.search.trials import Trials
from boardroom.bots.steady import steady
from engine import Buy, Knowledge, Move

DEFAULT_SECONDS = 0.5

Budget: TypeAlias = Callable[[int], float]
"""From the work done so far, in turns, to the part of the budget that is spent."""

_TURNS = 6000
"""The work that nearly always fits in `DEFAULT_SECONDS`."""
_TURNS_TO_EVALUATE = 4
_SHORTLIST = 12
_ROUNDS = 2
_ENDGAME = 0.12
"""With less than this part of the game left, a trial is played to the end."""
_HEAD_START = 0.25
"""In wins. It takes this much evidence to overrule the rules of thumb."""


def shark(known: Knowledge) -> Move:
    """A fixed amount of search, seeded from `random`, cut off at half a second of CPU time."""
    deadline = time.thread_time() + 0.98 * DEFAULT_SECONDS
    return best_move(known, lambda turns: turns / _TURNS if time.thread_time() < deadline else 1.0)


def search(known: Knowledge, seconds: float) -> Move:
    """As much search as fits in so many seconds by the clock."""
    start, allowed = time.monotonic(), 0.95 * seconds
    return best_move(known, lambda _: (time.monotonic() - start) / allowed if seconds > 0 else 1.0)


def best_move(known: Knowledge, spent: Budget) -> Move:
    usual = steady(known)
    # `steady` ends only a game that it has won.
    if len(known.legal_moves) == 1 or (isinstance(usual, Buy) and usual.end_game):
        return usual
    return _Search(known, spent).best(usual)


def chance_of_winning(playout: Playout) -> float:
    """For the searching seat. A lead counts for more, the less of the game is left."""
    game = playout.game
    if playout.over:
        worth, doubt = [*map(float, game.net_worth())], 500.0
    else:
        worth, doubt = evaluate(game, playout.turn, FITTED), 1500 + 12_000 * game.time_left()
    worth = [has for seat, has in enumerate(worth) if seat == 0 or seat not in game.resigned]
    most = max(worth)
    odds = [exp((has - most) / doubt) for has in worth]
    return odds[0] / sum(odds)


class _Search:
    def __init__(self, known: Knowledge, spent: Budget) -> None:
        self._moves, self._spent, self._turns = known.legal_moves, spent, 0
        self._trials = Trials(known, random.Random(random.getrandbits(64)))

    def best(self, usual: Move) -> Move:
        field = self._shortlist(usual)
        wins = dict.fromkeys(field, 0.0) | {usual: _HEAD_START}
        stages = ceil(log2(len(field)))
        for stage in range(1, stages + 1):
            while self._spent(self._turns) < stage / stages:
                self._trials.deal()
                chances = self._try_each(field, _ROUNDS)
                if len(chances) == len(field):
                    wins |= {move: wins[move] + chance for move, chance in chances.items()}
            field = sorted(field, key=wins.__getitem__, reverse=True)[: ceil(len(field) / 2)]
        return field[0]

    def _shortlist(self, usual: Move) -> list[Move]:
        """There can be over a hundred purchases. Keep those that look best at a glance."""
        others = [move for move in self._moves if move != usual]
        if len(others) >= _SHORTLIST:
            glances = self._try_each(others, 0)
            others = sorted(glances, key=glances.__getitem__, reverse=True)[: _SHORTLIST - 1]
        return [usual, *others]

    def _try_each(self, moves: list[Move], rounds: int) -> dict[Move, float]:
        """On one deal, for as long as the budget lasts."""
        chances = {}
        for move in moves:
            if self._spent(self._turns) >= 1.0:
                break
            playout = self._trials.after(move)
            if rounds and playout.game.time_left() < _ENDGAME:
                self._turns += 1 + playout.play()
            else:
                self._turns += _TURNS_TO_EVALUATE + playout.play(
                    rounds * len(playout.weights_by_seat)
                )
            chances[move] = chance_of_winning(playout)
        return chances
