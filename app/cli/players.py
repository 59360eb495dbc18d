"""`boardroom players`."""

from __future__ import annotations

import json
import re
import sys
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from app.cli.options import DatabaseUrl, Limit
from app.cli.services import as_operator, items_of, show
from boardroom.cli.terminal import AsJson
from boardroom.safe_text import printable
from boardroom.wire.moderation import PlayerDetails

if TYPE_CHECKING:
    from app.players.auth import Admin
    from app.server.replica import Replica

commands = typer.Typer(help="Find, moderate, export or delete players.", no_args_is_help=True)

Who = Annotated[str, typer.Argument(metavar="PLAYER", help="A player's id or username.")]
Text = Annotated[str, typer.Argument(help="Part of a name or username, or a whole id or subject.")]
Erase = Annotated[bool, typer.Option("--erase", help="Erase their name and chat too, for good.")]

_BEYOND_ASCII = re.compile("[^ -~]+")


@commands.command()
def find(
    text: Text = "",
    banned: Annotated[bool, typer.Option("--banned", help="Only those who are banned.")] = False,
    moderators: Annotated[bool, typer.Option("--moderators", help="Only moderators.")] = False,
    limit: Limit = 50,
    as_json: AsJson = False,
    database_url: DatabaseUrl = None,
) -> None:
    """List players: each one's id, standing, name, and username or subject."""
    from app.moderation.store.people import PlayerSearch

    async def work(replica: Replica, admin: Admin) -> None:
        search = partial(replica.directory.search, admin, PlayerSearch(text, banned, moderators))
        async for player in items_of(search, limit):
            is_moderating = player.moderator and player.standing == "active"
            standing = "moderator" if is_moderating else player.standing
            known_as = player.username or player.subject or "a guest"
            show(player, f"{player.id}  {standing:<9}  {player.name} ({known_as})", as_json=as_json)

    as_operator(database_url, work)


@commands.command()
def rename(player: Who, name: str, database_url: DatabaseUrl = None) -> None:
    """Change the name that others see."""
    found = as_operator(
        database_url, lambda replica, admin: replica.player_moderation.rename(admin, player, name)
    )
    _tell("renamed to", found)


@commands.command()
def ban(player: Who, erase: Erase = False, database_url: DatabaseUrl = None) -> None:
    """End a player's tokens, resign their games, and refuse their log-ins."""
    found = as_operator(
        database_url,
        lambda replica, admin: replica.player_moderation.ban(admin, player, erase=erase),
    )
    _tell("banned", found)


@commands.command()
def unban(player: Who, database_url: DatabaseUrl = None) -> None:
    """Let a banned account log in again."""
    found = as_operator(
        database_url, lambda replica, admin: replica.player_moderation.unban(admin, player)
    )
    _tell("unbanned", found)


@commands.command()
def promote(player: Who, database_url: DatabaseUrl = None) -> None:
    """Make an account a moderator."""
    found = as_operator(
        database_url,
        lambda replica, admin: replica.player_moderation.set_moderator(
            admin, player, moderator=True
        ),
    )
    _tell("promoted", found)


@commands.command()
def demote(player: Who, database_url: DatabaseUrl = None) -> None:
    """Take away a moderator's powers."""
    found = as_operator(
        database_url,
        lambda replica, admin: replica.player_moderation.set_moderator(
            admin, player, moderator=False
        ),
    )
    _tell("demoted", found)


@commands.command()
def end_tokens(player: Who, database_url: DatabaseUrl = None) -> None:
    """Sign a player out everywhere. A guest has no way back in."""
    found = as_operator(
        database_url, lambda replica, admin: replica.player_moderation.end_tokens(admin, player)
    )
    _tell("signed out", found)


@commands.command()
def reset_password(player: Who, database_url: DatabaseUrl = None) -> None:
    """Give an account a new random password, print it, and end the account's tokens."""
    print(
        as_operator(
            database_url,
            lambda replica, admin: replica.player_moderation.reset_password(admin, player),
        )
    )


@commands.command()
def export(player: Who, database_url: DatabaseUrl = None) -> None:
    """Print a player's data as JSON, with their games as a spectator sees them."""

    async def work(replica: Replica, admin: Admin) -> None:
        async for part in await replica.exports.of(admin, player):
            # As ASCII, so that no character of a player's can act on a terminal.
            sys.stdout.write(_BEYOND_ASCII.sub(lambda run: json.dumps(run[0])[1:-1], part.decode()))
        print()

    as_operator(database_url, work)


@commands.command()
def delete(player: Who, database_url: DatabaseUrl = None) -> None:
    """Erase a player for good: their names, chat, tokens and blocks. Games stay whole."""
    found = as_operator(
        database_url, lambda replica, admin: replica.player_moderation.delete(admin, player)
    )
    _tell("deleted", found)


def _tell(done: str, player: PlayerDetails) -> None:
    print(printable(f"{done} {player.name} ({player.id})"))
