"""What the lobby costs: the bytes sent to its watchers, and a page of 100 games."""

import asyncio
import json
import time
from contextlib import ExitStack
from pathlib import Path
from statistics import median

import typer
from websockets.asyncio.client import ClientConnection, connect

from benchmarks.rig import cpu_seconds, serving
from benchmarks.tables import Table, call, four_seat_records, sign_up
from tests.support.postgres import scratch_cluster
from tests.support.records import Json
from tests.support.servers import BOARDROOM, Server

cli = typer.Typer()

_CHANGES_A_SECOND = 10


@cli.command()
def watchers(count: int = 300, seconds: int = 5) -> None:
    """Sockets watch a lobby of 100 tables, in which ten more open each second."""
    with scratch_cluster() as cluster, serving(cluster.new_database()) as server:
        host = sign_up(server)
        for _ in range(100):
            call(server, "/v1/games", {"seats": 4}, host)
        for label, asked in (("the whole list", {}), ("changes only", {"changes": True})):
            sent = asyncio.run(_bytes_sent(server, host, count, seconds, asked))
            print(f"{label}: {sent / 1e6:.1f} MB to {count} watchers, after the first list")


async def _bytes_sent(server: Server, host: str, count: int, seconds: int, asked: Json) -> int:
    sizes: list[int] = []

    async def watch() -> ClientConnection:
        socket = await connect(server.socket_url, compression=None, proxy=None)
        await socket.send(json.dumps({"type": "auth"}))
        await socket.send(json.dumps({"type": "watch_lobby", **asked}))
        for _ in ("hello", "ack", "lobby"):
            await socket.recv()
        return socket

    async def read(socket: ClientConnection) -> None:
        async for frame in socket:
            sizes.append(len(frame))

    sockets = [await watch() for _ in range(count)]
    reading, began = asyncio.gather(*map(read, sockets)), time.monotonic()
    for change in range(1, seconds * _CHANGES_A_SECOND + 1):
        await asyncio.to_thread(call, server, "/v1/games", {"seats": 4}, host)
        await asyncio.sleep(began + change / _CHANGES_A_SECOND - time.monotonic())
    print(f"in {time.monotonic() - began:.1f} s, ", end="")
    sent = sum(sizes)
    await asyncio.gather(reading, *(socket.close() for socket in sockets))
    return sent


@cli.command()
def page(other: Path, requests: int = 50, rounds: int = 3) -> None:
    """CPU time for a page of 100 games in play, beside OTHER, the `boardroom` of another version.

    Before each page, a few of its games move on, as they would on a live site.
    """
    records, sides = four_seat_records(100), []
    with ExitStack() as stack:
        for program in (BOARDROOM, other):
            cluster = stack.enter_context(scratch_cluster())
            server = stack.enter_context(serving(cluster.new_database(), [program]))
            sides.append((server, cluster, [Table.seat(server, record) for record in records]))
        costs = [[0.0] * rounds for _ in sides]
        for turn in range(requests * rounds):
            for (server, cluster, tables), spent in zip(sides, costs, strict=True):
                for place in range(5 * turn, 5 * turn + 5):
                    tables[place % 100].move_over_http(server, place // 100)
                before = cpu_seconds(server.process.pid, cluster.pid)
                call(server, "/v1/games?limit=100")
                spent[turn // requests] += cpu_seconds(server.process.pid, cluster.pid) - before
    ours, theirs = (1000 * median(spent) / requests for spent in costs)
    print(f"a page of 100: {ours:.1f} ms of CPU, the other {theirs:.1f}: {ours / theirs:.2f}x")


if __name__ == "__main__":
    cli()
