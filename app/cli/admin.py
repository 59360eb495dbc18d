"""Operators' commands. They work on a live database, by the same path as the server's changes."""

from __future__ import annotations

import asyncio
import json
import secrets
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import typer

import engine
from app.cli.options import DatabaseUrl
from boardroom.cli.terminal import AsJson
from boardroom.errors import CannotRun
from boardroom.safe_text import printable
from boardroom.wire.games import GameSummary, Status
from boardroom.wire.problems import Refusal

if TYPE_CHECKING:
    from app.server.replica import Replica

games = typer.Typer(help="List, export or abort games.", no_args_is_help=True)
players = typer.Typer(help="Ban a player, or reset a password.", no_args_is_help=True)

Who = Annotated[str, typer.Argument(metavar="PLAYER", help="A player's id or username.")]


def migrate(database_url: DatabaseUrl = None) -> None:
    """Bring the database to this version's schema."""
    from app.db.migrate import prepare
    from app.db.url import parse_address
    from app.settings import load_settings

    address = parse_address(load_settings(database_url=database_url).database_url)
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

    async def work(replica: Replica) -> None:
        player_id = (await replica.accounts.find(player)).id if player else None
        async for game in _search(replica, limit, status, player_id):
            names = ", ".join(f"{seat.player.name} ({seat.player.id})" for seat in game.seats)
            line = f"{game.id}  {game.status:<8}  {game.visibility:<7}  {game.ruleset:<15}  {names}"
            print(json.dumps(engine.dump(game)) if as_json else printable(line))

    _on_database(database_url, work)


@games.command()
def export(
    ids: Annotated[list[str] | None, typer.Argument(metavar="[GAME]...")] = None,
    database_url: DatabaseUrl = None,
) -> None:
    """Print records, one a line: of the games named, or else of every finished game.

    The record of a game in play gives away its deck.
    """

    async def print_record(replica: Replica, game_id: str) -> None:
        game, _ = await replica.loader.load(game_id)
        if game.state is None:
            raise CannotRun(f"game {game_id} never started, so it has no record")
        print(json.dumps({"id": game_id, **engine.dump_record(await replica.history.record(game))}))

    async def work(replica: Replica) -> None:
        for game_id in ids or ():
            await print_record(replica, game_id)
        if not ids:
            async for game in _search(replica, float("inf"), "finished"):
                await print_record(replica, game.id)

    _on_database(database_url, work)


@games.command()
def abort(game: str, database_url: DatabaseUrl = None) -> None:
    """End an unfinished game, with no result."""
    from app.games.commands import play

    async def work(replica: Replica) -> None:
        await replica.pipeline.change(
            game, lambda g, now: play.abort(g, now, "operator", "operator")
        )
        print(f"aborted {game}")

    _on_database(database_url, work)


@players.command()
def ban(player: Who, database_url: DatabaseUrl = None) -> None:
    """End a player's tokens, resign their games, and refuse their log-ins."""

    async def work(replica: Replica) -> None:
        found = await replica.accounts.find(player)
        await replica.accounts.set_banned(found.id, banned=True)
        await replica.timekeeper.unseat(found.id)
        print(printable(f"banned {found.name} ({found.id})"))

    _on_database(database_url, work)


@players.command()
def unban(player: Who, database_url: DatabaseUrl = None) -> None:
    """Let a banned account log in again."""

    async def work(replica: Replica) -> None:
        found = await replica.accounts.find(player)
        await replica.accounts.set_banned(found.id, banned=False)
        print(printable(f"unbanned {found.name} ({found.id})"))

    _on_database(database_url, work)


@players.command()
def reset_password(player: Who, database_url: DatabaseUrl = None) -> None:
    """Give an account a new random password, print it, and end the account's tokens."""

    async def work(replica: Replica) -> None:
        found, password = await replica.accounts.find(player), secrets.token_urlsafe(12)
        if found.username is None:
            raise CannotRun(f"{found.id} is a guest, and has no password")
        await replica.accounts.reset_password(found.id, password)
        print(password)

    _on_database(database_url, work)


async def _search(
    replica: Replica, most: float, status: Status | None, player: str | None = None
) -> AsyncIterator[GameSummary]:
    from app.games.store.queries import Search
    from app.runtime.limits import MAX_PAGE

    search = Search(MAX_PAGE, status, player=player, everything=True)
    while most > 0:
        page = await replica.lobby.page(replace(search, limit=int(min(most, MAX_PAGE))))
        for game in page.items:
            yield game
        most = most - len(page.items) if page.next_cursor else 0
        search = replace(search, before=page.next_cursor)


def _on_database(url: str | None, work: Callable[[Replica], Awaitable[None]]) -> None:
    from app.db.migrate import prepare
    from app.server.replica import Replica
    from app.settings import load_settings

    async def run() -> None:
        replica = Replica(load_settings(database_url=url))
        await prepare(replica.database.address, migrate=False)
        try:
            await work(replica)
        except Refusal as refusal:
            raise CannotRun(refusal) from None
        finally:
            await replica.stop()

    asyncio.run(run())
