"""Going through a record, and giving each move to be judged with only what its mover knew."""

from collections.abc import Iterator
from random import Random

from boardroom.analysis.positions import before_each_move, check_move_number, mover_knows
from boardroom.analysis.verdicts import judge
from boardroom.wire.analysis import MoveAnalysis
from engine import Record, State


def analyse_game(record: Record, seed: int = 0) -> Iterator[MoveAnalysis]:
    """Every move in order, each worked out when it is asked for. Raises `BrokenRecord`."""
    for state in before_each_move(record):
        yield _analyse(record, state, seed)


def analyse_move(record: Record, move_number: int, seed: int = 0) -> MoveAnalysis:
    """What `analyse_game` gives for one move. The work is counted, so no clock affects it."""
    check_move_number(move_number, len(record.moves) - 1)
    return _analyse(record, before_each_move(record)[move_number], seed)


def _analyse(record: Record, state: State, seed: int) -> MoveAnalysis:
    number = state.move_number
    return judge(mover_knows(state), record.moves[number], Random(f"{seed} {number}"))
