"""`boardroom archive` and `boardroom prune`."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING, Annotated

import typer

from app.cli.options import DatabaseUrl, seconds_in
from app.cli.services import fail_if_any_was_damaged, on_a_replica
from app.runtime import clock
from boardroom.cli.progress import progress_bar
from boardroom.errors import CannotRun

if TYPE_CHECKING:
    from app.server.replica import Replica


def archive(
    ids: Annotated[list[str] | None, typer.Argument(metavar="[GAME]...")] = None,
    every: Annotated[bool, typer.Option("--all", help="Every game that is over.")] = False,
    database_url: DatabaseUrl = None,
) -> None:
    """Compact games that are over, now. The server does so by itself an hour after each ends."""
    if every == bool(ids):
        raise CannotRun("name some games, or give --all")

    async def work(replica: Replica) -> int:
        archiver = replica.archiver
        chosen = ids or [game_id async for game_id in archiver.unarchived()]
        with progress_bar() as bar:
            return sum(
                [
                    await archiver.archive(each.strip())
                    for each in bar.track(chosen, description="games")
                ]
            )

    print(f"games archived: {on_a_replica(database_url, work):,}")
    fail_if_any_was_damaged()


def prune(
    older_than: Annotated[str, typer.Option(metavar="AGE", help="Such as 90d, 12h or 1y.")],
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only count them.")] = False,
    tournaments: Annotated[
        bool, typer.Option("--tournaments", help="Also finished tournaments, with their standings.")
    ] = False,
    database_url: DatabaseUrl = None,
) -> None:
    """Delete for good the games and cancelled tournaments that ended so long ago, and guests with
    no game or visit since."""
    age, deleted = clock.millis(seconds_in(older_than, "--older-than")), Counter[str]()

    async def work(replica: Replica) -> None:
        with progress_bar() as bar:
            task = bar.add_task("games and players", total=await replica.pruner.size())
            before = clock.now() - age  # By now the clock follows the database's.
            async for step in replica.pruner.prune(before, dry_run=dry_run, results=tournaments):
                deleted[step.what] += step.deleted
                bar.advance(task, step.seen)

    on_a_replica(database_url, work)
    done = "would be deleted" if dry_run else "deleted"
    print(f"games {done}: {deleted['games']:,}\nguests {done}: {deleted['guests']:,}")
    if tournaments or deleted["tournaments"]:
        print(f"tournaments {done}: {deleted['tournaments']:,}")
