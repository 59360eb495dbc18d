"""Games with three bonuses, the bank as a holder, or teams, through storage and an archive."""

import pytest

import engine
from app.games.commands import hosting, play, seating
from app.games.store.format import Snapshot, change_row, load_events, load_setup, setup_json
from app.games.store.packing import pack, unpack
from app.games.store.rows import StoredChange
from tests.app.games.tables import caller, table
from tests.support.records import PRINTED_EDITIONS, settings_of


def changes_of(record):
    """With teams, the host first moves to the second seat, which leaves a gap before it."""
    game, loaded = table(**settings_of(record)), engine.load_record(record)
    if "teams" in record["options"]:
        yield (change := hosting.arrange(game, 0, "ada", [None, "ada"]))
        game = change.game
    for number in range(1, loaded.players):
        yield (change := seating.join(game, 0, caller(f"guest{number}")))
        game = change.game
    for move in loaded.moves:
        yield (change := play.make_move(change.game, 0, move, "player"))


@pytest.mark.parametrize("record", PRINTED_EDITIONS[::2], ids=["the bank", "teams"])
def test_every_position_and_event_comes_back_from_an_archive(record):
    changes = list(changes_of(record))
    last = changes[-1].game
    setup = load_setup(last.id, setup_json(last.setup))
    rows = unpack(last.id, pack([change_row(change) for change in changes]))
    assert (setup, last.status) == (last.setup, "finished")
    for change, row in zip(changes, rows, strict=True):
        assert Snapshot(last.id, row).game(setup, last.people) == change.game
        assert load_events(StoredChange(*row)) == change.stamped()
