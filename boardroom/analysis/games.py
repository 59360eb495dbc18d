"""Going through a record, and giving each move to be judged with only what its mover knew."""

from collections.abc import Iterator
from dataclasses import replace
from random import Random

import engine
from boardroom.analysis.verdicts import judge
from boardroom.bots.steady import steady
from boardroom.wire.analysis import MoveAnalysis
from engine import Knowledge, Malformed, Record, State
from engine.internal import quoted


def analyse_game(record: Record, seed: int = 0) -> Iterator[MoveAnalysis]:
    """Every move in order, each worked out when it is asked for. Raises `BrokenRecord`."""
    for state in _before_each_move(record):
        yield _analyse(record, state, seed)


def analyse_move(record: Record, move_number: int, seed: int = 0) -> MoveAnalysis:
    """What `analyse_game` gives for one move. The work is counted, so no clock affects it."""
    if type(move_number) is not int or not 0 <= move_number < len(record.moves):
        reason = f"must number one of the {len(record.moves)} moves, from 0"
        raise Malformed(f"{reason}, not {quoted(move_number)}", "move_number")
    return _analyse(record, _before_each_move(record)[move_number], seed)


def _analyse(record: Record, state: State, seed: int) -> MoveAnalysis:
    number = state.move_number
    return judge(_mover_knows(state), record.moves[number], Random(f"{seed} {number}"))


def _before_each_move(record: Record) -> list[State]:
    """`engine.positions` has seats resign at the start, which no one could have known then."""
    as_replayed = list(engine.positions(record))[:-1]
    resigning = _resignations(record, as_replayed)
    states = list(engine.positions(replace(record, resigned=())))[:-1]
    for seat, since in resigning.items():
        states[since:] = [engine.resign(state, seat)[0] for state in states[since:]]
    return states


def _resignations(record: Record, states: list[State]) -> dict[int, int]:
    """For each seat that resigned while the game went on, the first move made after that.

    A record does not say when it was. But `steady` plays such a seat on, so it is taken to be just
    before the first of the run of `steady`'s moves with which the seat finished.
    """
    since = dict.fromkeys(record.resigned, len(states))
    unsettled = set(since)
    for state, move in zip(reversed(states), reversed(record.moves), strict=True):
        if (seat := state.to_act) in unsettled:
            if move == steady(_mover_knows(state)):
                since[seat] = state.move_number
            else:
                unsettled.remove(seat)
    # Once one seat is left the game is over, so the last to resign may have had no move after it.
    return dict(sorted(since.items(), key=lambda each: each[1])[: record.players - 2])


def _mover_knows(state: State) -> Knowledge:
    assert state.to_act is not None
    return engine.knowledge(state, state.to_act)
