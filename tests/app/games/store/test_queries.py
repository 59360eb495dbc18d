"""The plans of the lobby's queries on SQLite, which has no statistics to go by."""

import itertools

import sqlalchemy as sa

from app.db.database import Database
from app.db.migrate import prepare
from app.db.url import parse_address
from app.games.store.queries import GameStore, Search


class Explaining(Database):
    async def rows(self, query):
        text = query.compile(compile_kwargs={"literal_binds": True})
        return [row.detail for row in await super().rows(sa.text(f"EXPLAIN QUERY PLAN {text}"))]


async def test_a_players_games_are_found_by_their_seats_whatever_else_is_asked(tmp_path):
    await prepare(address := parse_address(f"sqlite:///{tmp_path}/test.db"), migrate=True)
    database = Explaining(address)
    choices = {
        "status": (None, "playing"),
        "ruleset": (None, "classic"),
        "before": (None, "f" * 24),
        "viewer": (None, "ada", "bob"),
        "must_move": (False, True),
    }
    for values in itertools.product(*choices.values()):
        search = Search(20, player="ada", **dict(zip(choices, values, strict=True)))
        plan = await GameStore(database).search(search)
        assert "seats_by_player" in plan[0], search
        assert not [step for step in plan if "SCAN" in step or "TEMP" in step], search
    await database.close()
