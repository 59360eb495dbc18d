"""The cost and latency of a move, beside a baseline with no game in it.

Both servers are one process on the same Postgres. Cost is the CPU time of the server and Postgres
together, which holds steadier than wall time on a shared machine.
"""

import asyncio
import statistics
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import typer

from benchmarks.rig import cpu_seconds, serving
from benchmarks.tables import Table, four_seat_records
from tests.support.postgres import Cluster, scratch_cluster
from tests.support.records import Json
from tests.support.servers import Server

# With -P, this folder's `engine.py` and `sockets.py` shadow nothing.
BASELINE = (sys.executable, "-P", Path(__file__).with_name("baseline.py"))


@dataclass(frozen=True)
class Figures:
    per_second: float
    per_cpu_second: float
    postgres_share: float
    bytes_stored: float
    median_ms: float
    p99_ms: float

    def __str__(self) -> str:
        return (
            f"{self.per_cpu_second:5.0f} moves per CPU second ({self.postgres_share:.0%} of it"
            f" Postgres), {self.per_second:5.0f} a second, {self.bytes_stored:4.0f} bytes each,"
            f" latency {self.median_ms:.1f} ms (p99 {self.p99_ms:.1f})"
        )


async def measure(
    server: Server, cluster: Cluster, records: list[Json], query: str = ""
) -> Figures:
    def readings() -> tuple[float, ...]:
        (size,) = cluster.sql(server.database_url, "SELECT pg_database_size(current_database())")
        return cpu_seconds(server.process.pid), cpu_seconds(cluster.pid), int(size)

    tables = [Table.seat(server, record) for record in records]
    for table in tables:
        await table.connect([server], query)
    before, began = readings(), time.perf_counter()
    played = await asyncio.gather(*(table.play() for table in tables))
    wall = time.perf_counter() - began
    own, postgres, stored = (now - then for now, then in zip(readings(), before, strict=True))
    await asyncio.gather(*(table.close() for table in tables))

    moves, cpu = sum(len(table.moves) for table in tables), own + postgres
    centiles = statistics.quantiles([wait for waits in played for wait in waits], n=100)
    return Figures(
        moves / wall, moves / cpu, postgres / cpu, stored / moves, centiles[49], centiles[98]
    )


def main(games: int = 64, rounds: int = 3, turns: bool = False) -> None:
    """Play so many four-seat games at once, against each server in turn.

    With --turns, Boardroom's seats ask for news only when they must move.
    """
    records, costs, waits = four_seat_records(games), [], []
    with scratch_cluster() as cluster:
        for _ in range(rounds):
            with serving(cluster.new_database()) as server:
                ours = asyncio.run(measure(server, cluster, records, "?news=turns" * turns))
            with serving(cluster.new_database(), BASELINE) as server:
                plain = asyncio.run(measure(server, cluster, records))
            print(f"boardroom {ours}\nbaseline  {plain}")
            costs.append(ours.per_cpu_second / plain.per_cpu_second)
            waits.append(ours.median_ms / plain.median_ms)
    print(
        f"against the baseline: {statistics.median(costs):.2f}x the moves per CPU second,"
        f" {statistics.median(waits):.2f}x the median latency"
    )


if __name__ == "__main__":
    typer.run(main)
