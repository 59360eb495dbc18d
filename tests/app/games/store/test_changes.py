"""Reading many games' news in one query."""

import pytest

from app.db.database import Database
from app.db.migrate import prepare
from app.db.schema.games import changes, games
from app.db.url import parse_address
from app.games.store.changes import NO_EVENTS, ChangeStore
from app.games.store.rows import ChangeRow

MOVE, CHAT = '[{"type":"tile_placed"}]', '[{"type":"chat"}]'
STORED = {"moved": [MOVE] * 3, "long": [MOVE] * 40, "said": [MOVE, CHAT, MOVE], "over": [NO_EVENTS]}


@pytest.fixture
async def past(cluster):
    address = parse_address(cluster.new_database())
    await prepare(address, migrate=True)
    database = Database(address)
    blank = {"seq": 0, "status": "playing", "ruleset": "", "visibility": "public", "setup": ""}
    rows = [
        ChangeRow(game, seq, 0, "player", seq, 0, None, events, "[]")._asdict()
        for game, stream in STORED.items()
        for seq, events in enumerate(stream, 1)
    ]

    async def store(connection):
        await connection.execute(games.insert(), [{"id": game, **blank} for game in STORED])
        await connection.execute(changes.insert(), rows[::-1])

    await database.transact(store)
    yield ChangeStore(database)
    await database.close()


async def seqs_after(past, **after):
    return {game: [row.seq for row in rows] for game, rows in (await past.news(after)).items()}


async def test_each_game_gets_its_next_few_changes_in_order(past):
    found = await seqs_after(past, moved=1, long=20, said=2)
    assert found == {"moved": [2, 3], "long": list(range(21, 37)), "said": [3]}


async def test_a_game_with_chat_an_archive_or_no_news_is_left_out(past):
    assert await seqs_after(past, said=0, over=0, moved=3, unknown=0, long=39) == {"long": [40]}
