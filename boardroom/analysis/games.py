"""Going through a record, and giving each move to be judged with only what its mover knew."""

from collections.abc import Iterator
from dataclasses import replace
from random import Random

import engine
from boardroom.analysis.verdicts import judge
from boardroom.bots.steady import steady
from boardroom.wire.analysis import MoveAnalysis
from engine import Knowledge, Malformed, Record, State
from engine.internal import quoted, resignations_played_on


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
    chosen = number not in record.made_for_players
    return judge(
        mover_knows(state), record.moves[number], Random(f"{seed} {number}"), chosen=chosen
    )


def position_at(record: Record, move_number: int) -> State:
    """The position once so many moves are made. Raises `BrokenRecord` or `Malformed`."""
    check_move_number(move_number, len(record.moves))
    if move_number == len(record.moves):
        return engine.replay(record)
    return before_each_move(record)[move_number]


def check_move_number(number: int, last: int) -> None:
    if type(number) is not int or not 0 <= number <= last:
        reason = f"must be from 0 to {last}, not {quoted(number)}"
        raise Malformed(reason if last >= 0 else "the record has no moves", "move_number")


def before_each_move(record: Record) -> list[State]:
    """The positions as the players met them, with each seat resigned only from when it did so.

    `engine.positions` has seats resign at the start, which no one could have known then.
    """
    as_replayed = list(engine.positions(record))[:-1]
    moves_before = record.resigned_after or _estimate_resigned_after(record, as_replayed)
    since = dict(zip(record.resigned, moves_before, strict=True))
    states = list(engine.positions(replace(record, resigned=())))[:-1]
    # No move follows a resignation that ends the game.
    for seat in resignations_played_on(record, sorted(since, key=lambda seat: (since[seat], seat))):
        states[since[seat] :] = [engine.resign(state, seat)[0] for state in states[since[seat] :]]
    return states


def _estimate_resigned_after(record: Record, states: list[State]) -> tuple[int, ...]:
    """Stand in for the `resigned_after` that a record lacks.

    `steady` plays a resigned seat on, so the seat is taken to have resigned just before the run of
    `steady`'s moves with which it finished.
    """
    since = dict.fromkeys(record.resigned, len(states))
    unsettled = set(since)
    for state, move in zip(reversed(states), reversed(record.moves), strict=True):
        if (seat := state.to_act) in unsettled:
            if move == steady(mover_knows(state)):
                since[seat] = state.move_number
            else:
                unsettled.remove(seat)
    return tuple(since.values())


def mover_knows(state: State) -> Knowledge:
    assert state.to_act is not None
    return engine.knowledge(state, state.to_act)
