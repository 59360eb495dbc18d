"""How long a move takes to reach the last of many spectators."""

import asyncio
import json
import time
from statistics import median

import typer
from websockets.asyncio.client import ClientConnection, connect

from benchmarks.rig import serving
from benchmarks.tables import Table, call, four_seat_records
from tests.support.postgres import scratch_cluster
from tests.support.servers import Server


async def spectate(server: Server, game: str) -> ClientConnection:
    socket = await connect(server.socket_url, compression=None, proxy=None, ping_interval=None)
    await socket.send(json.dumps({"type": "auth"}))
    await socket.send(json.dumps({"type": "watch", "game": game, "after": 0}))
    await socket.recv(), await socket.recv()  # `hello` and `ack`
    return socket


async def measure(server: Server, count: int) -> None:
    table = Table.seat(server, four_seat_records(1)[0])
    sockets = [await spectate(server, table.id) for _ in range(count)]
    heard, waits = [list[int]() for _ in sockets], []

    async def catch_up(socket: ClientConnection, seqs: list[int], moves: int) -> None:
        while True:
            message = json.loads(await socket.recv())
            seqs += (event["seq"] for event in message["events"])
            if message["game"]["state"]["move_number"] == moves:
                return

    for moves in range(len(table.moves) + 1):
        began = time.perf_counter()
        if moves:
            table.move_over_http(server, moves - 1)
        await asyncio.gather(*(catch_up(*each, moves) for each in zip(sockets, heard, strict=True)))
        waits.append(1000 * (time.perf_counter() - began))

    every_event = list(range(1, call(server, f"/v1/games/{table.id}")["seq"] + 1))
    print(f"{heard.count(every_event)} of {count} spectators got all {len(every_event)} events")
    print(f"to the last of them: {median(waits[1:]):.0f} ms (worst {max(waits[1:]):.0f})")
    await asyncio.gather(*(socket.close() for socket in sockets))


def main(spectators: int = 1000) -> None:
    """The time includes the clients' own reading, all in this one process."""
    with scratch_cluster() as cluster, serving(cluster.new_database()) as server:
        asyncio.run(measure(server, spectators))


if __name__ == "__main__":
    typer.run(main)
