"""How long the server takes to refuse, to let go and to stop, at its default settings."""

import asyncio
import json
import time
from collections.abc import Iterator
from contextlib import contextmanager

import httpx
from websockets.asyncio.client import ClientConnection

from benchmarks.rig import figures, serving
from benchmarks.tables import Table, call, four_seat_records, open_socket, sign_up
from tests.support.postgres import Cluster, scratch_cluster
from tests.support.servers import Server


@contextmanager
def timed(label: str) -> Iterator[None]:
    began = time.perf_counter()
    yield
    print(f"{time.perf_counter() - began:5.1f} s  {label}")


async def stop_reading(server: Server, *, flood: bool) -> ClientConnection:
    """A socket that reads no more. With `flood`, more waits for it than its buffers hold."""
    token = sign_up(server)
    game = call(server, "/v1/games", {"seats": 2}, token)["id"]
    for _ in range(40):
        call(server, f"/v1/games/{game}/chat", {"text": "😀" * 500}, token)
    socket = await open_socket(server, token)
    socket.transport.pause_reading()
    for _ in range(150 if flood else 0):
        await socket.send(json.dumps({"type": "watch", "game": game}))
        await asyncio.sleep(0.01)
    return socket


def refused(server: Server, table: Table) -> None:
    try:
        table.move_over_http(server, 0)
    except httpx.HTTPStatusError as error:
        if error.response.status_code != 503:
            raise
    else:
        raise SystemExit("a move was acknowledged with no database")


async def measure(server: Server, cluster: Cluster) -> None:
    for label, flood in (("a stalled socket is freed", True), ("a silent peer is freed", False)):
        with timed(label):
            socket = await stop_reading(server, flood=flood)
            while figures(server, "sockets")[""]:
                await asyncio.sleep(0.2)
        socket.transport.abort()

    table = Table.seat(server, four_seat_records(1)[0])
    cluster.crash()
    with timed("503 with Postgres crashed"):
        refused(server, table)
    cluster.start()
    socket = await stop_reading(server.wait_until_ready(), flood=True)
    with cluster.frozen():
        with timed("503 with Postgres frozen"):
            refused(server, table)
        moving = asyncio.create_task(asyncio.to_thread(refused, server, table))
        await asyncio.sleep(0.2)
        with timed("exit after SIGTERM, with Postgres frozen and a socket stalled"):
            server.process.terminate()
            server.process.wait()
    await moving
    socket.transport.abort()


def main() -> None:
    with scratch_cluster() as cluster, serving(cluster.new_database()) as server:
        asyncio.run(measure(server, cluster))


if __name__ == "__main__":
    main()
