"""How long news takes to cross from one replica to another, and what it costs."""

import asyncio
import json
import time
from statistics import median, quantiles

import typer

from benchmarks.rig import cpu_seconds, serving
from benchmarks.tables import Table, four_seat_records, open_socket
from tests.support.postgres import Cluster, scratch_cluster
from tests.support.servers import Server


async def waits(moving_at: Server, hearing_at: Server) -> list[float]:
    """Milliseconds from sending each move over HTTP to a seat's hearing of it."""
    found = []
    for record in four_seat_records(3):
        table = Table.seat(moving_at, record)
        async with await open_socket(hearing_at, table.tokens[0]) as socket:
            await socket.recv(), await socket.recv()  # `hello`, and the game
            for number in range(len(table.moves)):
                began = time.perf_counter()
                table.move_over_http(moving_at, number)
                assert json.loads(await socket.recv())["game"]["state"]["move_number"] == number + 1
                found.append(1000 * (time.perf_counter() - began))
    return found


async def moves_per_cpu_second(cluster: Cluster, *servers: Server) -> float:
    """For 64 games at once, each with its seats spread over the servers."""
    tables = [await Table.seat(servers[0], each).connect(servers) for each in four_seat_records(64)]
    processes = [cluster.pid, *(server.process.pid for server in servers)]
    before = cpu_seconds(*processes)
    await asyncio.gather(*(table.play() for table in tables))
    used = cpu_seconds(*processes) - before
    await asyncio.gather(*(table.close() for table in tables))
    return sum(len(table.moves) for table in tables) / used


def main(rounds: int = 5) -> None:
    ratios = []
    with scratch_cluster() as cluster:
        with serving(url := cluster.new_database()) as one, serving(url) as other:
            for label, hearing in (("within a replica", one), ("across two", other)):
                found = asyncio.run(waits(one, hearing))
                print(f"{label}: {median(found):.1f} ms (p99 {quantiles(found, n=100)[98]:.1f})")
        for _ in range(rounds):
            with serving(cluster.new_database()) as alone:
                together = asyncio.run(moves_per_cpu_second(cluster, alone))
            with serving(url := cluster.new_database()) as one, serving(url) as other:
                apart = asyncio.run(moves_per_cpu_second(cluster, one, other))
            print(f"moves per CPU second: {together:.0f} within, {apart:.0f} across")
            ratios.append(apart / together)
    print(f"two replicas against one: {median(ratios):.2f}x")


if __name__ == "__main__":
    typer.run(main)
