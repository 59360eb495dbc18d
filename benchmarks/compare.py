"""What a move costs here, beside another version of the server.

    python -m benchmarks.compare -- OTHER/.venv/bin/boardroom

Both play the same games at the same time, each on its own Postgres. So whatever else slows the
machine slows them alike, and a difference of 3% stands out from the noise.
"""

import asyncio
import statistics
from collections.abc import Sequence
from contextlib import ExitStack

import typer

from benchmarks.rig import cpu_seconds, serving
from benchmarks.tables import Table, four_seat_records
from tests.support.postgres import Cluster, scratch_cluster
from tests.support.servers import BOARDROOM, Server


async def costs(sides: Sequence[tuple[Server, Cluster]], games: int) -> list[float]:
    """Each side's CPU seconds, Postgres's included."""

    def used() -> list[float]:
        return [cpu_seconds(server.process.pid, cluster.pid) for server, cluster in sides]

    tables = [
        await Table.seat(server, record).connect([server])
        for record in four_seat_records(games)
        for server, _ in sides
    ]
    before = used()
    await asyncio.gather(*(table.play() for table in tables))
    spent = [now - then for now, then in zip(used(), before, strict=True)]
    await asyncio.gather(*(table.close() for table in tables))
    return spent


def main(other: list[str], games: int = 64, rounds: int = 3) -> None:
    """OTHER is the command that stands for `boardroom` in the other version."""
    with ExitStack() as stack:
        sides = []
        for program in ([str(BOARDROOM)], other):
            cluster = stack.enter_context(scratch_cluster())
            sides.append((stack.enter_context(serving(cluster.new_database(), program)), cluster))
        ratios = [
            theirs / ours
            for ours, theirs in (asyncio.run(costs(sides, games)) for _ in range(rounds))
        ]
    each = ", ".join(f"{ratio:.3f}" for ratio in ratios)
    print(f"the other costs {statistics.median(ratios):.3f}x as much a move ({each})")


if __name__ == "__main__":
    typer.run(main)
