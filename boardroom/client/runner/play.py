"""Putting a bot online."""

import asyncio
import inspect
import math
from collections.abc import Sequence
from dataclasses import replace

from boardroom.bots.house import Bot
from boardroom.client.client import Client
from boardroom.client.errors import ClientError
from boardroom.client.runner.connection import Connection
from boardroom.client.runner.find_games import join_games, leave_tables, seek_games
from boardroom.client.runner.invitations import Invitations
from boardroom.client.runner.options import RunOptions, games_per_host
from boardroom.client.runner.outcome import Outcome
from boardroom.client.runner.roster import Roster
from boardroom.client.runner.tournament import play_tournament
from boardroom.client.urls import game_and_invite, tournament_and_invite
from boardroom.hosting.exec_bot import Program
from boardroom.wire.games import Opponents
from boardroom.wire.presence import Terms, checked_terms

DEFAULT_SEATS, RATED_SEATS = 4, 2
INVITED_AT_ONCE = 20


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
    at_once: int | None = None,
    rated: bool = False,
    opponents: Opponents | None = None,
    accept: bool = False,
    terms: Terms | None = None,
    tournament: str | None = None,
) -> list[Outcome]:
    """Play as the client's player, all on one socket, and through any outage.

    With `join`, which lists ids or links, play those games and no others. Otherwise play every
    game in which the player sits, and find more while fewer than `at_once` are open: by
    matchmaking, or `against` these house bots. With `accept`, take invitations instead, on these
    `terms` or the default ones. Take rematches either way. Return once `games` have ended, resumed
    ones included, and none is left. Without `games`, play until cancelled.

    With `tournament`, an id or a link, enter it, play its games and no others, and return when it
    is over.
    """
    if client.token is None:
        raise ClientError("unauthenticated", "a bot needs a token; sign up or log in first")
    if not (callable(bot) or isinstance(bot, Program)) or inspect.iscoroutinefunction(bot):
        raise TypeError("a bot must be a function from a Knowledge to a Move, and not async")
    if at_once is not None and at_once < 1:
        raise ValueError("at_once must be 1 or more")
    invites = {game: own or invite for game, own in map(game_and_invite, _as_list(join))}
    rivals = _as_list(against)
    if tournament is not None and (invites or rivals or accept or games is not None):
        raise ValueError("a tournament brings its own games, so leave out the ways to find some")
    if accept and (invites or rivals):
        raise ValueError("accept takes only invitations, so leave out join and against")
    if rivals and (rated or opponents):
        raise ValueError("rated and opponents are for matchmaking, so leave out against")
    if terms and not accept:
        raise ValueError("terms are for invitations, so give accept=True too")
    at_once = at_once or (INVITED_AT_ONCE if accept else 1)
    if accept:
        terms = checked_terms(terms or Terms())
        terms = replace(terms, games_per_host=games_per_host(terms, at_once))
    options = RunOptions(
        seats or (len(rivals) + 1 if rivals else RATED_SEATS if rated else DEFAULT_SEATS),
        ruleset,
        rivals,
        math.inf if games is None else games,
        at_once,
        rated,
        opponents,
        terms,
    )
    connection, tasks = Connection(client, terms), asyncio.TaskGroup()
    entered, own_invite = (None, None) if tournament is None else tournament_and_invite(tournament)
    seeks = not invites and entered is None
    roster = Roster(bot, connection, tasks, takes_all=seeks, accepts=accept, tournament=entered)
    try:
        async with tasks:
            listening = tasks.create_task(
                connection.stay_connected(roster.on_hello, roster.on_news)
            )
            answering = tasks.create_task(
                Invitations(connection, roster, options if seeks else None).answer()
            )
            if entered is not None:
                await play_tournament(connection, roster, entered, own_invite or invite)
            elif invites:
                await join_games(connection, roster, invites)
            else:
                await seek_games(connection, roster, options)
            listening.cancel()
            answering.cancel()
            roster.stop()
    except ExceptionGroup as errors:
        raise _first(errors) from None
    finally:
        await leave_tables(client, roster.waiting_matches + roster.waiting_as_guest, "stopping")
    return list(roster.outcomes.values())


def _as_list(names: Sequence[str]) -> Sequence[str]:
    """Take one string for a list of one, since no type checker catches that slip."""
    return [names] if isinstance(names, str) else names


def _first(error: Exception) -> Exception:
    return _first(error.exceptions[0]) if isinstance(error, ExceptionGroup) else error
