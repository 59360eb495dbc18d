"""Saves a database of today's format, with what the API says of it, for later releases to open.

Run it once for each new format: `python -m tests.app.db.save_format tests/fixtures/format-N`.
"""

import asyncio
import gzip
import json
import sys
import tempfile
from contextlib import AsyncExitStack
from pathlib import Path

import httpx

from tests.support.callers import Caller, ok
from tests.support.databases import dump
from tests.support.postgres import scratch_cluster
from tests.support.records import covering
from tests.support.servers import Server, boardroom
from tests.support.tables import Table

RECORD = covering("4_way_merger", ruleset="classic")


def in_mid_merger(game):
    merger = game["state"]["merger"]
    return merger and merger["settled"] and game["state"]["phase"] == "dispose"


async def furnish(visitor):
    ada, bob, eve = [await visitor.new_account(name) for name in ("Ada", "Bøb", "伊芙")]
    merging = await Table.seat([ada, bob, eve], RECORD, clock={"move_seconds": 3600})
    assert (await merging.play(until=in_mid_merger))["status"] == "playing"
    ok(await bob.do("chat", merging.game, {"text": "It's 🎲 time"}))

    rated = await Table.seat([ada, bob], rated=True, clock={"move_seconds": 3600})
    await rated.play(10)
    ok(await bob.do("resign", rated.game))
    ok(await bob.do("chat", rated.game, {"text": "Well played"}))
    assert boardroom("archive", rated.id, database_url=visitor.server.database_url).returncode == 0
    rematch = ok(await ada.do("rematch", rated.game))
    private = await ada.create(4, visibility="private", bots=["shark"], ruleset="too-big-to-fail")

    club = {"label": "Friday", "host_plays": False, "shuffle_seats": True, "bank_seconds": 60}
    hosted = await ada.create(3, invited=[bob.id, eve.id], clock={"move_seconds": 60}, **club)
    ok(await eve.do("leave", hosted))

    games = [f"/v1/games/{g['id']}" for g in (merging.game, rated.game, rematch, private, hosted)]
    paths = [*games, *(f"{game}/events" for game in games), f"{games[0]}?at=20"]
    paths += [
        f"{games[1]}/record",
        f"{games[1]}?at=3",
        f"{games[1]}/ratings",
        f"/v1/players/{bob.id}/ratings",
        "/v1/me",
        "/v1/leaderboard",
        "/v1/games?player=me",
    ]
    return {
        "tokens": [player.token for player in (ada, bob, eve)],
        "username": ada.username,
        "merging": merging.id,
        "answers": {path: ok(await ada.get(path)) for path in paths},
    }


async def save(folder, url, file):
    server = Server(folder, url).start()
    try:
        async with httpx.AsyncClient(trust_env=False) as http:
            known = await furnish(Caller(http, AsyncExitStack(), server))
    finally:
        server.kill()
    file.write_bytes(gzip.compress(json.dumps({**known, "sql": dump(url)}).encode(), mtime=0))


if __name__ == "__main__":
    target = Path(sys.argv[1])
    target.mkdir()
    with tempfile.TemporaryDirectory() as scratch, scratch_cluster() as cluster:
        urls = {"sqlite": f"sqlite:///{scratch}/kept.db", "postgresql": cluster.new_database()}
        for kind, url in urls.items():
            asyncio.run(save(Path(scratch), url, target / f"{kind}.json.gz"))
