"""Operators' commands for a database as a whole."""

import asyncio
from pathlib import Path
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

    _, address = configure(json_log=True, database_url=database_url)
    revision = asyncio.run(prepare(address, migrate=True))
    print(printable(f"{address.label} is at revision {revision}"))


def backup(
    file: Annotated[Path, typer.Argument(help="A new file, which only you will be able to read.")],
    database_url: DatabaseUrl = None,
) -> None:
    """Back up a SQLite database. Its server may go on running."""
    from app.cli.configuration import configure
    from app.db.backup import back_up
    from app.db.url import Sqlite

    _, address = configure(database_url=database_url)
    if not isinstance(address, Sqlite):
        raise CannotRun(
            "this command is for SQLite; back up Postgres with"
            " `(umask 077 && pg_dump --format=custom --file=FILE URL)`"
        )
    back_up(address, file)
    print(printable(f"backed up {address.label} to {file}"))


def restore(
    file: Annotated[Path, typer.Argument(help="A backup, which is left as it is.")],
    database_url: DatabaseUrl = None,
) -> None:
    """Restore a SQLite database, and set the present one aside. Stop its server first."""
    from app.cli.configuration import configure
    from app.db import backup
    from app.db.url import Sqlite

    _, address = configure(database_url=database_url)
    if not isinstance(address, Sqlite):
        raise CannotRun(
            "this command is for SQLite; restore Postgres with"
            " `pg_restore --no-owner --single-transaction --dbname=EMPTY_DATABASE_URL FILE`"
        )
    aside = backup.restore(address, file)
    print(printable(f"restored {address.label} from {file}"))
    if aside:
        print(printable(f"the database that was there is now {aside}"))


def copy_database(
    source_url: Annotated[str, typer.Argument(help="sqlite:///PATH, with its server stopped.")],
    target_url: Annotated[str, typer.Argument(help="postgresql://..., an empty database.")],
) -> None:
    """Copy a site from SQLite to Postgres, and check the copy."""
    from app.db import copy
    from app.db.url import Postgres, Sqlite, parse_address
    from app.settings import load_settings

    load_settings()  # It refuses a variable that is unknown or wrong.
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
