"""Putting a bot online."""

import asyncio
import inspect
from collections.abc import Sequence

from boardroom.bots.house import Bot
from boardroom.client.client import Client
from boardroom.client.errors import ClientError
from boardroom.client.runner.connection import Connection
from boardroom.client.runner.find_games import Wanted, join_games, leave_matches, seek_games
from boardroom.client.runner.outcome import Outcome
from boardroom.client.runner.roster import Roster
from boardroom.client.urls import game_and_invite
from boardroom.hosting.exec_bot import Program

DEFAULT_SEATS = 4


async def play(
    client: Client,
    bot: Bot | Program,
    *,
    join: Sequence[str] = (),
    invite: str | None = None,
    seats: int | None = None,
    ruleset: str | None = None,
    against: Sequence[str] = (),
    games: int | None = None,
    at_once: int = 1,
) -> list[Outcome]:
    """Play as the client's player, all on one socket, and through any outage.

    With `join`, which lists ids or links, play those games and no others. Otherwise play every
    game in which the player sits, and find more while fewer than `at_once` are open: by
    matchmaking, or `against` these house bots. Return once `games` have ended, resumed ones
    included, and none is left. Without `games`, play until cancelled.
    """
    if client.token is None:
        raise ClientError("unauthenticated", "a bot needs a token; sign up or log in first")
    if not (callable(bot) or isinstance(bot, Program)) or inspect.iscoroutinefunction(bot):
        raise TypeError("a bot must be a function from a Knowledge to a Move, and not async")
    if at_once < 1:
        raise ValueError("at_once must be 1 or more")
    invites = {game: own or invite for game, own in map(game_and_invite, _several(join))}
    rivals = _several(against)
    seats = seats or (len(rivals) + 1 if rivals else DEFAULT_SEATS)
    connection, tasks = Connection(client), asyncio.TaskGroup()
    roster = Roster(bot, connection, tasks, takes_all=not invites)
    try:
        async with tasks:
            listening = tasks.create_task(connection.keep_up(roster.greet, roster.hear))
            if invites:
                await join_games(connection, roster, invites)
            else:
                await seek_games(connection, roster, Wanted(seats, ruleset, rivals, games, at_once))
            listening.cancel()
            roster.stop()
    except ExceptionGroup as errors:
        raise _first(errors) from None
    finally:
        await leave_matches(client, roster.waiting_matches)
    return list(roster.outcomes.values())


def _several(names: Sequence[str]) -> Sequence[str]:
    """To a type checker, one string is a sequence of strings too."""
    return [names] if isinstance(names, str) else names


def _first(error: Exception) -> Exception:
    return _first(error.exceptions[0]) if isinstance(error, ExceptionGroup) else error
