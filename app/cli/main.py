"""The commands, and how they fail."""

import sys
from importlib import metadata
from typing import Annotated

import typer

from app.cli import operating
from app.cli.arena import arena
from app.cli.bot import bot
from app.cli.replay import replay
from app.cli.serve import serve
from app.cli.terminal import complain
from app.errors import CannotRun
from boardroom.wire.problems import Refusal

cli = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,  # They would print local variables, and so secrets.
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (serve, operating.migrate, replay, arena, bot):
    cli.command()(command)
cli.add_typer(operating.games, name="games")
cli.add_typer(operating.players, name="players")


def _show_version(asked: bool) -> None:
    if asked:
        print(metadata.version("boardroom-server"))
        raise typer.Exit


@cli.callback()
def boardroom(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Print the version.")
    ] = False,
) -> None:
    """A server for the tile-and-stock game known as Mergers, Too Big To Fail or Acquire."""


def main() -> None:
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        cli()
    except (CannotRun, Refusal) as error:
        complain(error)
        sys.exit(1)
