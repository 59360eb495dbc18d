"""What a move costs here, beside another version of the server.

    python -m benchmarks.compare -- OTHER/.venv/bin/boardroom

Both play the same games at the same time, each on its own Postgres. So whatever else slows the
machine slows them alike, and a difference of 3% stands out from the noise.
"""

import asyncio
import shutil
import statistics
from collections.abc import Awaitable, Sequence
from contextlib import ExitStack
from enum import StrEnum, auto
from pathlib import Path

import typer

from benchmarks import polling
from benchmarks.rig import cpu_seconds, serving
from benchmarks.tables import Table, four_seat_records
from tests.support.postgres import Cluster, scratch_cluster
from tests.support.servers import BOARDROOM, Server


class Way(StrEnum):
    SOCKETS = auto()
    TURNS = auto()
    POLLING = auto()
    REPLICAS = auto()


async def costs(sides: Sequence[tuple[list[Server], Cluster]], games: int, way: Way) -> list[float]:
    """Each side's CPU seconds, Postgres's included."""

    def used() -> list[float]:
        return [
            cpu_seconds(cluster.pid, *(each.process.pid for each in servers))
            for servers, cluster in sides
        ]

    tables = [
        (servers, Table.seat(servers[0], record))
        for record in four_seat_records(games)
        for servers, _ in sides
    ]
    plays: list[Awaitable[object]]
    if way is Way.POLLING:
        plays = [polling.play(servers[0], table) for servers, table in tables]
    else:
        query = "?news=turns" if way is Way.TURNS else ""
        plays = [(await table.connect(servers, query)).play() for servers, table in tables]
    before = used()
    await asyncio.gather(*plays)
    spent = [now - then for now, then in zip(used(), before, strict=True)]
    await asyncio.gather(*(table.close() for _, table in tables))
    return spent


def main(other: list[str], games: int = 64, rounds: int = 3, way: Way = Way.SOCKETS) -> None:
    """OTHER is the command that stands for `boardroom` in the other version."""
    if not (found := shutil.which(other[0])):
        raise typer.BadParameter(f"{other[0]} is not a program")
    with ExitStack() as stack:
        sides = []
        for program in ([str(BOARDROOM)], [str(Path(found).absolute()), *other[1:]]):
            cluster = stack.enter_context(scratch_cluster())
            url, count = cluster.new_database(), 2 if way is Way.REPLICAS else 1
            sides.append(
                ([stack.enter_context(serving(url, program)) for _ in range(count)], cluster)
            )
        ratios = [
            theirs / ours
            for ours, theirs in (asyncio.run(costs(sides, games, way)) for _ in range(rounds))
        ]
    each = ", ".join(f"{ratio:.3f}" for ratio in ratios)
    print(f"the other costs {statistics.median(ratios):.3f}x as much a move ({each})")


if __name__ == "__main__":
    typer.run(main)
