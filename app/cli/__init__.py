"""The server's part of the `boardroom` command. Each command imports what it needs when it runs."""

import typer

from app.cli import admin, storage
from app.cli.serve import serve


def add_commands(cli: typer.Typer) -> None:
    """`boardroom` finds this by the entry point in `pyproject.toml`."""
    cli.command()(serve)
    cli.command()(admin.migrate)
    for command in (storage.archive, storage.prune, storage.copy_database):
        cli.command()(command)
    cli.add_typer(admin.games, name="games")
    cli.add_typer(admin.players, name="players")
