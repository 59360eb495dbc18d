"""`boardroom reports`, and `boardroom log`."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

import typer

from app.cli.options import DatabaseUrl, Limit
from app.cli.services import as_operator, items_of, show
from boardroom.cli.terminal import AsJson
from boardroom.safe_text import printable
from boardroom.wire.moderation import ReportStatus

if TYPE_CHECKING:
    from app.players.auth import Admin
    from app.server.replica import Replica

commands = typer.Typer(help="Read or close players' reports.", no_args_is_help=True)


@commands.command("list")
def list_reports(
    status: ReportStatus = "open",
    limit: Limit = 50,
    as_json: AsJson = False,
    database_url: DatabaseUrl = None,
) -> None:
    """List reports, newest first, each with the lines that it has kept."""

    async def work(replica: Replica, admin: Admin) -> None:
        async for report in items_of(partial(replica.reports.page, admin, status), limit):
            about = f"{report.name} ({report.player}), by {report.reporter}: {report.reason}"
            show(report, f"{report.id}  {report.created_at:%Y-%m-%d}  {about}", as_json=as_json)
            for line in () if as_json else report.lines:
                print(printable(f"    {line.game}  {line.text}"))

    as_operator(database_url, work)


@commands.command()
def close(report: str, database_url: DatabaseUrl = None) -> None:
    """Mark a report as dealt with."""
    closed = as_operator(database_url, lambda replica, admin: replica.reports.close(admin, report))
    print(f"closed {closed.id}")


def log(limit: Limit = 50, as_json: AsJson = False, database_url: DatabaseUrl = None) -> None:
    """List what keys, moderators and commands have done, newest first."""

    async def work(replica: Replica, _: Admin) -> None:
        async for entry in items_of(replica.admin_log.page, limit):
            who = f"{entry.role} {entry.actor}" if entry.actor else entry.role
            line = f"{entry.at:%Y-%m-%d %H:%M:%S}  {who}  {entry.act}  {entry.target or ''}"
            show(entry, line, as_json=as_json)

    as_operator(database_url, work)
