"""A record's positions, as they were when the game was played."""

from dataclasses import replace

import engine
from boardroom.bots.steady import steady
from engine import Knowledge, Malformed, Record, State
from engine.internal import quoted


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
            if move == steady(mover_knows(state)):
                since[seat] = state.move_number
            else:
                unsettled.remove(seat)
    # Once one seat is left the game is over, so the last to resign may have had no move after it.
    return dict(sorted(since.items(), key=lambda each: each[1])[: record.players - 2])


def mover_knows(state: State) -> Knowledge:
    assert state.to_act is not None
    return engine.knowledge(state, state.to_act)
