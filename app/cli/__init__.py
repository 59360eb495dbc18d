"""The server's part of the `boardroom` command. Each command imports what it needs when it runs."""

import typer

from app.cli import databases, games, keys, mail, players, reports, storage, tournaments
from app.cli.serve import serve


def add_commands(cli: typer.Typer) -> None:
    """`boardroom` finds this by the entry point in `pyproject.toml`."""
    cli.command()(serve)
    for command in (
        databases.migrate,
        databases.backup,
        databases.restore,
        databases.copy_database,
        storage.archive,
        storage.prune,
    ):
        cli.command()(command)
    cli.add_typer(games.commands, name="games")
    cli.add_typer(tournaments.commands, name="tournaments")
    cli.add_typer(players.commands, name="players")
    cli.add_typer(reports.commands, name="reports")
    cli.add_typer(keys.commands, name="keys")
    cli.add_typer(mail.commands, name="mail")
    cli.command()(reports.log)
