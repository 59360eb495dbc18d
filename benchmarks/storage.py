"""What a finished game takes in Postgres, and what reading it costs, before and after archiving."""

import asyncio
import time
from collections import Counter
from statistics import median

import httpx
import typer

from benchmarks.rig import serving
from benchmarks.tables import Table, four_seat_records
from tests.support.postgres import Cluster, scratch_cluster
from tests.support.servers import Server, boardroom

_SIZES = """
VACUUM FULL;
SELECT relname, pg_total_relation_size(oid) FROM pg_class
WHERE relkind = 'r' AND relnamespace = 'public'::regnamespace
"""
_NOT_OF_GAMES = {"players", "tokens", "visits", "presence", "replicas", "heartbeat"}
_AT_ONCE = 25
_READS = ("", "?at=40", "?at=70", "/events", "/events?after=300", "/record", "/net-worth")


async def play(server: Server, games: int, ruleset: str) -> list[Table]:
    tables = [Table.seat(server, record) for record in four_seat_records(games, ruleset)]
    for start in range(0, games, _AT_ONCE):
        some = [await t.connect([server], "?news=turns") for t in tables[start : start + _AT_ONCE]]
        await asyncio.gather(*(table.play() for table in some))
        await asyncio.gather(*(table.close() for table in some))
    return tables


def sizes(cluster: Cluster, server: Server) -> Counter[str]:
    """By table, with its indexes. The players' own are left out, since they play many games."""
    rows = (line.split("|") for line in cluster.sql(server.database_url, _SIZES))
    return Counter({table: int(size) for table, size in rows if table not in _NOT_OF_GAMES})


def main(games: int = 300, ruleset: str = "classic") -> None:
    """The empty tables' pages are left out. Reads go to a live and an archived game in turn."""
    with scratch_cluster() as cluster, serving(cluster.new_database()) as server:
        url, empty = server.database_url, sizes(cluster, server)
        tables = asyncio.run(play(server, games, ruleset))
        live = (sizes(cluster, server) - empty).total()
        boardroom("archive", *(table.id for table in tables[1::2]), database_url=url, timeout=600)
        with httpx.Client(base_url=f"{server.url}/v1", trust_env=False) as http:

            def timed(path: str, **headers: str) -> float:
                began = time.perf_counter()
                assert not http.get(path, headers=headers).is_error
                return 1000 * (time.perf_counter() - began)

            for read in _READS:
                waits = [timed(f"/games/{table.id}{read}") for table in tables]
                plain, packed = median(waits[::2]), median(waits[1::2])
                print(f"{read or 'the game':<18}{plain:5.1f} ms, archived {packed / plain:.2f}x")
            game = f"/games/{tables[0].id}"
            tag = {"If-None-Match": http.get(game).headers["etag"]}
            for label, path, sent in (
                ("a 200", game, {}),
                ("a 304", game, tag),
                ("a page of 100", "/games?limit=100", {}),
            ):
                print(f"{label:<18}{median(timed(path, **sent) for _ in range(100)):5.1f} ms")
        boardroom("archive", "--all", database_url=url, timeout=600)
        moves, archived = sum(len(table.moves) for table in tables), sizes(cluster, server) - empty
    print(f"a game of {moves // games} moves: {live // games} bytes, archived", end=" ")
    print(archived.total() // games, {table: size // games for table, size in archived.items()})


if __name__ == "__main__":
    typer.run(main)
