"""Entering a tournament, and staying in it until it is over."""

import asyncio
from contextlib import suppress

from boardroom.client.errors import ClientError, Refused
from boardroom.client.runner import log
from boardroom.client.runner.connection import Connection
from boardroom.client.runner.roster import Roster
from boardroom.wire.tournaments import Tournament

RECHECK_SECONDS = 10
"""The socket says when a round begins, and when all is over. This is for whatever it does not."""


async def play_tournament(
    connection: Connection, roster: Roster, tournament_id: str, invite: str | None
) -> None:
    """The roster plays its games, which arrive on the socket by themselves."""
    client = connection.client

    async def read() -> Tournament:
        return await connection.retry(lambda _: client.get_tournament(tournament_id, invite=invite))

    async def enter() -> Tournament:
        try:
            entered = await connection.retry(
                lambda _: client.enter_tournament(tournament_id, invite=invite)
            )
        except Refused as refusal:
            if refusal.code == "tournament_over" and (over := await read()).you:
                return over
            raise
        log.entered(entered)
        return entered

    tournament = await enter()
    while tournament.status in ("open", "playing") and _part_in(tournament) == "entered":
        with suppress(TimeoutError):
            async with asyncio.timeout(RECHECK_SECONDS):
                await roster.until(lambda: roster.tournament_may_have_changed)
        roster.tournament_may_have_changed = False
        tournament = await read()
        if _part_in(tournament) == "no_show":  # The bot missed a game, but is back for the next.
            tournament = await enter()
    await roster.until(lambda: not roster.seats)
    if _part_in(tournament) == "removed":
        raise ClientError("removed_from_tournament", "the organiser has removed the bot")
    standings = await connection.retry(
        lambda _: client.get_standings(tournament_id, invite=invite, limit=1)
    )
    log.left_tournament(tournament, standings.you)


def _part_in(tournament: Tournament) -> str | None:
    return tournament.you.status if tournament.you else None
