"""Operators' commands for a database as a whole."""

import asyncio
from typing import Annotated

import typer

from app.cli.options import DatabaseUrl
from boardroom.cli.progress import progress_bar
from boardroom.errors import CannotRun
from boardroom.safe_text import printable


def migrate(database_url: DatabaseUrl = None) -> None:
    """Bring the database to this version's schema."""
    from app.cli.configuration import configure
    from app.db.migrate import prepare

    _, address = configure(database_url=database_url)
    revision = asyncio.run(prepare(address, migrate=True))
    print(printable(f"{address.label} is at revision {revision}"))


def copy_database(
    source_url: Annotated[str, typer.Argument(help="sqlite:///PATH, with its server stopped.")],
    target_url: Annotated[str, typer.Argument(help="postgresql://..., an empty database.")],
) -> None:
    """Copy a site from SQLite to Postgres, and check the copy."""
    from app.db import copy
    from app.db.url import Postgres, Sqlite, parse_address

    source, target = parse_address(source_url), parse_address(target_url)
    if not (isinstance(source, Sqlite) and isinstance(target, Postgres)):
        raise CannotRun("give a sqlite:/// URL and then a postgresql:// one")
    for warning in target.warnings:
        typer.echo(warning, err=True)
    with progress_bar() as bar:
        task = bar.add_task("rows")
        rows = asyncio.run(
            copy.copy_database(
                source, target, lambda done, total: bar.update(task, completed=done, total=total)
            )
        )
    print(printable(f"copied {rows:,} rows to {target.label}, and checked them"))
