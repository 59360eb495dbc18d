"""A real game, played up to the eve of a merger."""

import engine
from tests.support.records import RECORDS, bare
from tests.support.tables import Table


def _first_merger(record):
    """The number of the move that leads to the first disposal, with the position that it leaves."""
    positions = engine.positions(engine.load_record(record))
    state = next((state for state in positions if state.phase == "dispose"), None)
    return state and (state.move_number - 1, state)


def _suits(record):
    """A tile starts it. Its player is not the first to dispose, and has cash to buy with."""
    number, state = _first_merger(record) or (0, None)
    if state is None or record["moves"][number]["type"] != "place":
        return False
    return state.to_act != state.turn and state.cash[state.turn] >= 1000


RECORD = min(filter(_suits, RECORDS), key=lambda record: _first_merger(record)[0])
NUMBER, _STATE = _first_merger(RECORD)
TILE = bare(RECORD["moves"][NUMBER])
MERGER = engine.view(_STATE, None).merger
HOLDER = _STATE.to_act
"""The seat that must dispose first."""


async def before_a_merger(players, **settings):
    """A table whose next move, `TILE`, has `MERGER.defunct` taken over."""
    table = await Table.seat(players, RECORD, **settings)
    await table.play(NUMBER)
    return table


async def guests(visitor):
    return [await visitor.sign_up(f"seat {seat}") for seat in range(RECORD["players"])]
