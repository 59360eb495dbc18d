"""The commands: the SDK's own and, where the server is installed, those that it adds."""

from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import entry_points
from typing import Annotated

import typer

from boardroom import __version__
from boardroom.cli.arena import arena
from boardroom.cli.bot import bot
from boardroom.cli.replay import replay
from boardroom.errors import CannotRun
from boardroom.name_clashes import NameClash, check_is_ours

_SDK_COMMANDS: dict[str, Callable[..., None]] = {"replay": replay, "arena": arena, "bot": bot}
_WITHOUT_THE_SERVER = "`serve` and the operators' commands come with the whole project"


def command_line(first_word: str = "--help") -> typer.Typer:
    """The server's commands are loaded only if the first argument may need them."""
    cli = typer.Typer(
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,  # They would print local variables, and so secrets.
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    if first_word in ("-h", "--help"):
        with suppress(NameClash):
            _add_server_commands(cli)
    elif first_word not in (*_SDK_COMMANDS, "--version"):
        _add_server_commands(cli)
        if not (cli.registered_commands or first_word.startswith("-")):
            known = ", ".join(_SDK_COMMANDS)
            raise CannotRun(f"the SDK has {known}, and no {first_word!r}; {_WITHOUT_THE_SERVER}")
    cli.callback(epilog=None if cli.registered_commands else _WITHOUT_THE_SERVER)(_boardroom)
    for name, command in _SDK_COMMANDS.items():
        cli.command(name)(command)
    return cli


def _add_server_commands(cli: typer.Typer) -> None:
    for entry in entry_points(group="boardroom.commands"):
        check_is_ours(entry.module.partition(".")[0])
        entry.load()(cli)


def _show_version(asked: bool) -> None:
    if asked:
        print(__version__)
        raise typer.Exit


def _boardroom(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Print the version.")
    ] = False,
) -> None:
    """A server for the tile-and-stock game known as Mergers, Too Big To Fail or Acquire."""
