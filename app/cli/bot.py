"""`boardroom bot`."""

import asyncio
import logging
import os
import signal
import sys
from collections.abc import Coroutine
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, Any

import typer

from app.cli.terminal import printable
from app.errors import CannotRun
from engine.rules import MAX_PLAYERS, MIN_PLAYERS

TOKEN_VARIABLE = "BOARDROOM_TOKEN"

_FINDING, _IDENTITY = "Finding games, without --game", "Identity"


def _option(metavar: str, about: str, panel: str | None = None, **more: Any) -> Any:
    return typer.Option(metavar=metavar, help=about, rich_help_panel=panel, **more)


def bot(
    bot: Annotated[
        str,
        typer.Argument(metavar="BOT", help="A house bot, FILE.py:FUNCTION or exec:COMMAND."),
    ],
    url: Annotated[str, typer.Option("--url", metavar="URL", help="The server's address.")],
    game: Annotated[
        list[str] | None,
        _option("ID", "Join this game, by id or link, play it and stop. May be repeated."),
    ] = None,
    invite: Annotated[str | None, _option("CODE", "The invite to a private --game.")] = None,
    against: Annotated[
        list[str] | None,
        _option("BOTS", "Play these house bots, such as steady,shark. No matchmaking.", _FINDING),
    ] = None,
    seats: Annotated[
        int | None,
        _option("N", "Seats at each table.", _FINDING, min=MIN_PLAYERS, max=MAX_PLAYERS, show_default="4"),
    ] = None,
    ruleset: Annotated[
        str | None, _option("R", "The ruleset.", _FINDING, show_default="mergers")
    ] = None,
    games: Annotated[
        int | None,
        _option("N", "Stop after so many games.", _FINDING, min=0, show_default="never"),
    ] = None,
    at_once: Annotated[
        int | None, _option("N", "Games to keep going.", _FINDING, min=1, show_default="1")
    ] = None,
    name: Annotated[
        str | None,
        _option("TEXT", "The name that others see. Each has its own token.", _IDENTITY),
    ] = None,
    token_file: Annotated[
        Path | None,
        _option("FILE", f"Keep the token here. Or give one in {TOKEN_VARIABLE}.", _IDENTITY),
    ] = None,
) -> None:
    """Put a bot online: in a given game, by matchmaking, or against house bots."""
    if game and (against or seats or ruleset or at_once or games is not None):
        raise CannotRun("--game names the games to play, so leave out the options for finding some")
    if invite and not game:
        raise CannotRun("--invite needs the --game that it is for")
    rivals = " ".join(against or ()).replace(",", " ").split()
    plan = {"seats": seats, "ruleset": ruleset, "against": rivals, "games": games}
    plan |= {"invite": invite and invite.strip(), "at_once": at_once or 1}
    _show_log()
    raise typer.Exit(asyncio.run(_until_stopped(_play(bot, url, name, token_file, game or [], plan))))


async def _play(
    spelling: str, url: str, name: str | None, file: Path | None, join: list[str], plan: Any
) -> int:
    from boardroom.bots.faults import BadBot
    from boardroom.bots.loading import load_bot, short_name
    from boardroom.client import Client, ClientError, play
    from boardroom.client.address import game_and_invite, server_url
    from boardroom.client.guests import token_for
    from boardroom.client.tokens import own_token_file
