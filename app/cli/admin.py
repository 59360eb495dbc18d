"""Operators' commands for games and players, and `migrate`."""

from __future__ import annotations

import asyncio
import json
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

import engine
from app.cli.options import DatabaseUrl
from app.cli.services import on_a_replica
from boardroom.cli.terminal import AsJson
from boardroom.safe_text import printable
from boardroom.wire.games import Status

if TYPE_CHECKING:
    from app.moderation.service import Moderation

T = TypeVar("T")

games = typer.Typer(help="List, export or abort games.", no_args_is_help=True)
players = typer.Typer(help="Ban a player, or reset a password.", no_args_is_help=True)

Who = Annotated[str, typer.Argument(metavar="PLAYER", help="A player's id or username.")]


def migrate(database_url: DatabaseUrl = None) -> None:
    """Bring the database to this version's schema."""
    from app.cli.configuration import configure
    from app.db.migrate import prepare

    _, address = configure(database_url=database_url)
    revision = asyncio.run(prepare(address, migrate=True))
    print(printable(f"{address.label} is at revision {revision}"))


@games.command("list")
def list_games(
    status: Status | None = None,
    player: Annotated[str | None, typer.Option(help="A player's id or username.")] = None,
    limit: Annotated[int, typer.Option(min=1)] = 50,
    as_json: AsJson = False,
    database_url: DatabaseUrl = None,
) -> None:
    """List games, private ones too, newest first."""

    async def work(moderation: Moderation) -> None:
        async for game in moderation.games(status, player, limit):
            names = ", ".join(f"{seat.player.name} ({seat.player.id})" for seat in game.seats)
            line = f"{game.id}  {game.status:<8}  {game.visibility:<7}  {game.ruleset:<15}  {names}"
            print(json.dumps(engine.dump(game)) if as_json else printable(line))

    _moderate(database_url, work)


@games.command()
def export(
    ids: Annotated[list[str] | None, typer.Argument(metavar="[GAME]...")] = None,
    database_url: DatabaseUrl = None,
) -> None:
    """Print records, one a line: of the games named, or else of every finished game.

    The record of a game in play gives away its deck.
    """

    async def print_record(moderation: Moderation, game_id: str) -> None:
        print(json.dumps({"id": game_id, **engine.dump_record(await moderation.record(game_id))}))

    async def work(moderation: Moderation) -> None:
        for game_id in ids or ():
            await print_record(moderation, game_id)
        if not ids:
            async for game in moderation.games("finished"):
                await print_record(moderation, game.id)

    _moderate(database_url, work)


@games.command()
def abort(game: str, database_url: DatabaseUrl = None) -> None:
    """End an unfinished game, with no result."""
    _moderate(database_url, lambda moderation: moderation.abort(game))
    print(f"aborted {game}")


@players.command()
def ban(player: Who, database_url: DatabaseUrl = None) -> None:
    """End a player's tokens, resign their games, and refuse their log-ins."""
    found = _moderate(database_url, lambda moderation: moderation.ban(player))
    print(printable(f"banned {found.name} ({found.id})"))


@players.command()
def unban(player: Who, database_url: DatabaseUrl = None) -> None:
    """Let a banned account log in again."""
    found = _moderate(database_url, lambda moderation: moderation.unban(player))
    print(printable(f"unbanned {found.name} ({found.id})"))


@players.command()
def reset_password(player: Who, database_url: DatabaseUrl = None) -> None:
    """Give an account a new random password, print it, and end the account's tokens."""
    print(_moderate(database_url, lambda moderation: moderation.reset_password(player)))


def _moderate(url: str | None, work: Callable[[Moderation], Awaitable[T]]) -> T:
    return on_a_replica(url, lambda replica: work(replica.moderation))
