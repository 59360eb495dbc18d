"""A replica whose database another version has migrated."""

import asyncio

from alembic.script import ScriptDirectory

from app.db.schema import REVISION
from tests.support.callers import ok, refusal, until_ready
from tests.support.databases import count, run_sql
from tests.support.servers import ROOT
from tests.support.tables import Table


def test_the_revision_that_a_replica_expects_is_the_last():
    assert ScriptDirectory(ROOT / "migrations").get_current_head() == REVISION


async def test_it_stands_down_and_writes_nothing_more(serve, visit, database_url):
    visitor = visit(server := serve(database_url))
    table = await Table.open(visitor)
    await table.step()
    sockets, move = [await visitor.socket(), await table.mover.socket()], await table.next_move()
    polling = asyncio.create_task(visitor.get(f"/v1/games/{table.id}/events", after=999, wait=60))

    run_sql(database_url, "UPDATE alembic_version SET version_num = '9999';")
    stored = count(database_url, "changes")
    at_once = (
        table.mover.move(table.game, 1, move),
        table.mover.do("chat", table.game, {"text": "?"}),
    )
    assert set(map(refusal, await asyncio.gather(*at_once))) == {(503, "unavailable")}

    await until_ready(visitor, False)
    assert [await socket.closed() for socket in sockets] == [1013, 1013]
    await asyncio.wait_for(polling, 30)
    for path in ("/v1/rulesets", "/v1/me", f"/v1/games/{table.id}"):
        assert "no longer fits" in (await table.mover.get(path)).json()["detail"]
    await (late := await visitor.connect()).send({"type": "auth"})
    assert await late.closed() == 1013
    ok(await visitor.get("/healthz"))
    assert (count(database_url, "changes"), server.errors) == (stored, [])
    assert server.logged("the database has been migrated; standing down")[0]["revision"] == "9999"
