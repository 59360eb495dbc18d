"""Recorded games, played up to a position that a test wants to look at."""

import engine
from tests.support.records import RECORDS
from tests.support.tables import Table

NAMES = ("Ada", "Bo", "Cy", "Dee", "Eve", "Fay")


def earliest(wanted):
    """The record and move number of the earliest position for which `wanted(view, move)` holds."""
    best = None
    for record in RECORDS:
        loaded = engine.load_record(record)
        state, _ = engine.new_game(loaded.rules, loaded.players, loaded.deck, loaded.first_seat)
        for number, move in enumerate(loaded.moves[: best[1] if best else None]):
            if wanted(engine.view(state, state.to_act), record["moves"][number]):
                best = record, number
                break
            state, _ = engine.apply(state, move)
    assert best, "no recorded game has such a position"
    return best


async def table_at(visitor, wanted, **settings):
    record, number = earliest(wanted)
    table = await named_table(visitor, record, **settings)
    await table.play(number)
    return table


async def named_table(visitor, record, **settings):
    players = [await visitor.sign_up(name) for name in NAMES[: record["players"]]]
    return await Table.seat(players, record, **settings)


def awaiting(phase):
    return lambda view, _: view.phase == phase


def holding(effect):
    return lambda view, _: view.phase == "place" and any(t.effect == effect for t in view.hand)


def mixed_disposal(_, move):
    return move.get("sell") and move.get("trade")
