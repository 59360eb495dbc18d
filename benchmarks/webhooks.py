"""What telling a webhook of every turn costs a move.

Two servers play the games of `load.py` at the same time, each on its own Postgres, and one has the
webhook. Cost is the CPU time of the server and its Postgres, until the last delivery has been made.
"""

import asyncio
import statistics
import time
from contextlib import ExitStack
from typing import NamedTuple

import typer
from aiohttp import web

from benchmarks.rig import cpu_seconds, serving
from benchmarks.tables import Table, call, four_seat_records
from tests.support.postgres import Cluster, scratch_cluster
from tests.support.servers import Server, boardroom

_LONGEST_DRAIN_SECONDS = 300


class Side(NamedTuple):
    server: Server
    cluster: Cluster

    def cpu_seconds(self) -> float:
        return cpu_seconds(self.server.process.pid, self.cluster.pid)

    def undelivered(self) -> int:
        query = "SELECT count(*) FROM jobs WHERE kind LIKE 'webhook:%'"
        return int(self.cluster.sql(self.server.database_url, query)[0])


async def one_round(plain: Side, hooked: Side, games: int, heard: list[str]) -> float:
    """The share of its moves per CPU second that a server keeps with the webhook."""
    sides, records = (plain, hooked), four_seat_records(games)
    tables = [await Table.seat(s.server, r).connect([s.server]) for r in records for s in sides]
    heard.clear()
    before = [side.cpu_seconds() for side in sides]
    waits = await asyncio.gather(*(table.play() for table in tables))
    ended, spent_plain = time.perf_counter(), plain.cpu_seconds() - before[0]
    async with asyncio.timeout(_LONGEST_DRAIN_SECONDS):
        while await asyncio.to_thread(hooked.undelivered):
            await asyncio.sleep(0.5)
    behind, spent_hooked = time.perf_counter() - ended, hooked.cpu_seconds() - before[1]
    await asyncio.gather(*(table.close() for table in tables))

    moves = sum(len(record["moves"]) for record in records)
    medians = [statistics.median(w for table in waits[side::2] for w in table) for side in (0, 1)]
    print(
        f"moves per CPU second: {moves / spent_plain:.0f} without, {moves / spent_hooked:.0f} with;"
        f" {medians[1] / medians[0]:.2f}x the median latency; {len(set(heard))} deliveries for"
        f" {moves} moves, in {len(heard)} requests, all made {behind:.1f} s after the last move"
    )
    return spent_plain / spent_hooked


async def measure(plain: Side, hooked: Side, games: int, rounds: int) -> list[float]:
    heard: list[str] = []

    async def receive(request: web.BaseRequest) -> web.Response:
        heard.append(request.headers["webhook-id"])
        return web.Response(status=204)

    await (receiver := web.ServerRunner(web.Server(receive))).setup()
    try:
        await web.TCPSite(receiver, "127.0.0.1", 0).start()
        made = boardroom("keys", "create", "benchmark", database_url=hooked.server.database_url)
        webhook = {
            "url": "http://{}:{}/".format(*receiver.addresses[0]),
            "events": ["turn.started"],
        }
        call(hooked.server, "/v1/admin/webhooks", webhook, made.stdout.strip())
        return [await one_round(plain, hooked, games, heard) for _ in range(rounds)]
    finally:
        await receiver.cleanup()


def main(games: int = 64, rounds: int = 3) -> None:
    """Play so many four-seat games at once on each server."""
    with ExitStack() as stack:
        clusters = [stack.enter_context(scratch_cluster()) for _ in range(2)]
        plain, hooked = (Side(stack.enter_context(serving(c.new_database())), c) for c in clusters)
        kept = asyncio.run(measure(plain, hooked, games, rounds))
    print(f"with turn.started on: {statistics.median(kept):.2f}x the moves per CPU second")


if __name__ == "__main__":
    typer.run(main)
