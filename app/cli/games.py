"""`boardroom games`."""

from __future__ import annotations

import json
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

import engine
from app.cli.options import DatabaseUrl, Limit
from app.cli.services import as_operator, fail_if_any_was_damaged, items_of, show
from boardroom.cli.terminal import AsJson
from boardroom.wire.games import Status
from boardroom.wire.problems import Refusal

if TYPE_CHECKING:
    from app.players.auth import Admin
    from app.server.replica import Replica

commands = typer.Typer(
    help="List, export or abort games, or read their chat.", no_args_is_help=True
)


@commands.command("list")
def list_games(
    status: Status | None = None,
    player: Annotated[str | None, typer.Option(help="A player's id or username.")] = None,
    limit: Limit = 50,
    as_json: AsJson = False,
    database_url: DatabaseUrl = None,
) -> None:
    """List games, private ones too, newest first."""

    async def work(replica: Replica, _: Admin) -> None:
        async for game in replica.game_moderation.games(status, player, limit):
            names = ", ".join(f"{seat.player.name} ({seat.player.id})" for seat in game.seats)
            line = f"{game.id}  {game.status:<8}  {game.visibility:<7}  {game.ruleset:<15}  {names}"
            show(game, line, as_json=as_json)

    as_operator(database_url, work)


@commands.command()
def export(
    ids: Annotated[list[str] | None, typer.Argument(metavar="[GAME]...")] = None,
    database_url: DatabaseUrl = None,
) -> None:
    """Print finished games' records, one a line: of the games named, or else of them all."""

    async def print_record(replica: Replica, game_id: str) -> None:
        print(json.dumps(engine.dump_record(await replica.game_moderation.record(game_id))))

    async def work(replica: Replica, _: Admin) -> None:
        for game_id in ids or ():
            await print_record(replica, game_id)
        if not ids:
            async for game in replica.game_moderation.games("finished"):
                try:
                    await print_record(replica, game.id)
                except Refusal as refusal:  # It may have been pruned just now, or be damaged.
                    if refusal.code not in ("game_not_found", "internal_error"):
                        raise

    as_operator(database_url, work)
    fail_if_any_was_damaged()


@commands.command()
def chat(game: str, as_json: AsJson = False, database_url: DatabaseUrl = None) -> None:
    """Print a game's label and chat, oldest first."""

    async def work(replica: Replica, admin: Admin) -> None:
        async for line in items_of(partial(replica.game_moderation.chat, admin, game)):
            show(line, f"{line.name} ({line.player}): {line.text}", as_json=as_json)

    as_operator(database_url, work)


@commands.command()
def abort(game: str, database_url: DatabaseUrl = None) -> None:
    """End an unfinished game, with no result."""
    as_operator(database_url, lambda replica, admin: replica.game_moderation.abort(admin, game))
    print(f"aborted {game}")
