"""`boardroom players`."""

from __future__ import annotations

import json
import math
import re
import sys
from collections.abc import Awaitable, Callable
from functools import partial
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from app.cli.options import DatabaseUrl, Limit, seconds_in
from app.cli.services import as_operator, items_of, show
from boardroom.cli.terminal import AsJson
from boardroom.errors import CannotRun
from boardroom.safe_text import printable
from boardroom.wire.moderation import Ban, Mute, PlayerDetails
from engine import Malformed
from engine.internal import Reader

if TYPE_CHECKING:
    from app.moderation.players import PlayerModeration
    from app.players.auth import Admin
    from app.server.replica import Replica

T = TypeVar("T")

commands = typer.Typer(help="Find, moderate, export or delete players.", no_args_is_help=True)

Who = Annotated[str, typer.Argument(metavar="PLAYER", help="A player's id or username.")]
Text = Annotated[str, typer.Argument(help="Part of a name or username, or a whole id or subject.")]
Erase = Annotated[bool, typer.Option("--erase", help="Erase their name and chat too, for good.")]
Reason = Annotated[str | None, typer.Option(help="The player is shown it.")]
Length = Annotated[
    str | None,
    typer.Option("--for", metavar="TIME", help="Such as 12h or 7d.", show_default="until lifted"),
]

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
            mark = "muted" if player.mute else "moderator" if player.moderator else None
            standing = mark if mark and player.standing == "active" else player.standing
            known_as = player.username or player.subject or "a guest"
            show(player, f"{player.id}  {standing:<9}  {player.name} ({known_as})", as_json=as_json)

    as_operator(database_url, work)


@commands.command()
def rename(player: Who, name: str, database_url: DatabaseUrl = None) -> None:
    """Change the name that others see."""
    _tell("renamed to", _act(database_url, lambda do, admin: do.rename(admin, player, name)))


@commands.command()
def ban(
    player: Who,
    reason: Reason = None,
    length: Length = None,
    erase: Erase = False,
    database_url: DatabaseUrl = None,
) -> None:
    """Resign a player's games, and refuse their tokens and log-ins."""
    terms = _terms(Ban, reason, length, erase=erase)
    _tell("banned", _act(database_url, lambda do, admin: do.ban(admin, player, terms)))


@commands.command()
def unban(player: Who, database_url: DatabaseUrl = None) -> None:
    """Let a banned player's tokens and log-ins work again."""
    _tell("unbanned", _act(database_url, lambda do, admin: do.unban(admin, player)))


@commands.command()
def mute(
    player: Who, reason: Reason = None, length: Length = None, database_url: DatabaseUrl = None
) -> None:
    """Stop a player's chat, labels and changes of name."""
    terms = _terms(Mute, reason, length)
    _tell("muted", _act(database_url, lambda do, admin: do.mute(admin, player, terms)))


@commands.command()
def unmute(player: Who, database_url: DatabaseUrl = None) -> None:
    """Lift a player's mute."""
    _tell("unmuted", _act(database_url, lambda do, admin: do.unmute(admin, player)))


@commands.command()
def refund(player: Who, database_url: DatabaseUrl = None) -> None:
    """Give back the rating that others lost to a banned cheat, and take away the cheat's gains."""
    done = _act(database_url, lambda do, admin: do.refund(admin, player))
    print(f"losses given back: {done.games:,}, of {done.points:,} points")
    print(f"points taken from the cheat: {done.taken:,}")


@commands.command()
def promote(player: Who, database_url: DatabaseUrl = None) -> None:
    """Make an account a moderator."""
    found = _act(database_url, lambda do, admin: do.set_moderator(admin, player, moderator=True))
    _tell("promoted", found)


@commands.command()
def demote(player: Who, database_url: DatabaseUrl = None) -> None:
    """Take away a moderator's powers."""
    found = _act(database_url, lambda do, admin: do.set_moderator(admin, player, moderator=False))
    _tell("demoted", found)


@commands.command()
def end_tokens(player: Who, database_url: DatabaseUrl = None) -> None:
    """Sign a player out everywhere. A guest has no way back in."""
    _tell("signed out", _act(database_url, lambda do, admin: do.end_tokens(admin, player)))


@commands.command()
def reset_password(player: Who, database_url: DatabaseUrl = None) -> None:
    """Give an account a new random password, print it, end its tokens and remove its address."""
    print(_act(database_url, lambda do, admin: do.reset_password(admin, player)))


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
    _tell("deleted", _act(database_url, lambda do, admin: do.delete(admin, player)))


def _act(url: str | None, work: Callable[[PlayerModeration, Admin], Awaitable[T]]) -> T:
    return as_operator(url, lambda replica, admin: work(replica.player_moderation, admin))


def _terms(kind: type[T], reason: str | None, length: str | None, **more: bool) -> T:
    """They are checked as a request's body is."""
    seconds = math.ceil(seconds_in(length, "--for")) if length else None
    try:
        return Reader[T](kind)({"reason": reason, "seconds": seconds, **more})
    except Malformed as error:
        raise CannotRun(error) from None


def _tell(done: str, player: PlayerDetails) -> None:
    print(printable(f"{done} {player.name} ({player.id})"))
