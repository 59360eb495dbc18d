"""What a finished game takes in Postgres, and what reading it costs, before and after archiving."""

import asyncio
import time
from statistics import median

import httpx
import typer

from benchmarks.rig import serving
from benchmarks.tables import Table, four_seat_records
from tests.support.postgres import Cluster, scratch_cluster
from tests.support.servers import Server, boardroom

_TABLES = "'games', 'changes', 'archives', 'seats', 'chat', 'jobs'"
_SIZE = f"VACUUM FULL; SELECT sum(pg_total_relation_size(t)) FROM unnest(ARRAY[{_TABLES}]) AS t"
_READS = ("", "?at=40", "/events", "/events?after=300", "/record", "/net-worth")


async def play(server: Server, games: int) -> list[Table]:
    tables = [
        await Table.seat(server, r).connect([server], "?news=turns")
        for r in four_seat_records(games)
    ]
    await asyncio.gather(*(table.play() for table in tables))
    await asyncio.gather(*(table.close() for table in tables))
    return tables


def size(cluster: Cluster, server: Server) -> int:
    return int(cluster.sql(server.database_url, _SIZE)[0])


def main(games: int = 300) -> None:
    """The empty tables' pages are left out. Reads go to a live and an archived game in turn."""
    with scratch_cluster() as cluster, serving(cluster.new_database()) as server:
        url, empty = server.database_url, size(cluster, server)
        tables = asyncio.run(play(server, games))
        live = size(cluster, server) - empty
        boardroom("archive", *(table.id for table in tables[1::2]), database_url=url)
        with httpx.Client(base_url=f"{server.url}/v1", trust_env=False) as http:

            def timed(path: str, **headers: str) -> float:
                began = time.perf_counter()
                assert not http.get(path, headers=headers).is_error
                return 1000 * (time.perf_counter() - began)

            for read in _READS:
                waits = [timed(f"/games/{table.id}{read}") for table in tables]
                plain, packed = median(waits[::2]), median(waits[1::2])
                print(f"{read or 'the game':<18}{plain:5.1f} ms, archived {packed:5.1f}")
            game = f"/games/{tables[0].id}"
            tag = {"If-None-Match": http.get(game).headers["etag"]}
            for label, path, sent in (
                ("a 200", game, {}),
                ("a 304", game, tag),
                ("a page of 100", "/games?limit=100", {}),
            ):
                print(f"{label:<18}{median(timed(path, **sent) for _ in range(100)):5.1f} ms")
        boardroom("archive", "--all", database_url=url)
        moves, archived = sum(len(table.moves) for table in tables), size(cluster, server) - empty
    print(f"a game of {moves // games} moves: {live // games} bytes, archived {archived // games}")


if __name__ == "__main__":
    typer.run(main)
