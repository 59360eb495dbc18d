"""Getting seats: in named games, by matchmaking, or against house bots."""

import asyncio
import uuid
from collections.abc import Mapping, Sequence
from contextlib import suppress

from boardroom.client.client import Client
from boardroom.client.errors import ClientError, Refused
from boardroom.client.runner import log
from boardroom.client.runner.connection import Connection
from boardroom.client.runner.options import RunOptions
from boardroom.client.runner.roster import Roster
from boardroom.client.socket import Socket
from boardroom.wire.games import Game
from boardroom.wire.table_events import DeclineReason

_SECONDS_TO_LEAVE = 3


async def join_games(
    connection: Connection, roster: Roster, invites: Mapping[str, str | None]
) -> None:
    """Play out the games that will have the bot, and only then raise for one that would not."""
    refusals: dict[str, ClientError] = {}
    for game_id, invite in invites.items():
        try:
            roster.add_game(await _join(connection, game_id, invite))
        except ClientError as refusal:
            refusals[game_id] = refusal
            if len(invites) > 1:
                log.refused(game_id, refusal)
    await roster.until(lambda: not roster.seats)
    for error in refusals.values():
        raise error


async def seek_games(connection: Connection, roster: Roster, options: RunOptions) -> None:
    def is_done() -> bool:
        # A matchmade table beyond the last game might never fill, so `play` leaves it instead.
        return roster.played >= options.games and len(roster.seats) == len(roster.waiting_matches)

    def needs_a_game() -> bool:
        # While its table waits, matchmaking would only give the same seat again.
        has_room = roster.busy_with < options.at_once and not roster.waiting_matches
        return has_room and roster.played + len(roster.seats) < options.games and not options.terms

    while True:
        await roster.until(lambda: is_done() or needs_a_game())
        if is_done():
            return
        try:
            roster.add_game(await _new_seat(connection, options))
        except Refused as refusal:
            if refusal.code != "too_many_games" or not roster.seats:
                raise
            await _one_ends(roster)


async def leave_tables(
    client: Client, games: Sequence[Game], reason: DeclineReason | None = None
) -> None:
    """Leave tables that wait, so that none starts with a bot that will not be there."""
    with suppress(ClientError, TimeoutError):
        async with asyncio.timeout(_SECONDS_TO_LEAVE):
            for game in games:
                with suppress(Refused):  # It has just started, and the next run will resume it.
                    await client.leave_game(game.id, reason=reason)


async def _join(connection: Connection, game_id: str, invite: str | None) -> Game:
    return await connection.retry(lambda _: connection.client.join_game(game_id, invite=invite))


async def _new_seat(connection: Connection, options: RunOptions) -> Game:
    """Every attempt has the same key, so one whose answer is lost takes no second seat."""
    client, key = connection.client, uuid.uuid4().hex

    async def ask(_: Socket) -> Game:
        if options.against:
            return await client.create_game(
                options.seats, ruleset=options.ruleset, bots=options.against, idempotency_key=key
            )
        return await client.find_match(
            options.seats,
            options.ruleset,
            rated=options.rated,
            opponents=options.opponents,
            idempotency_key=key,
        )

    return await connection.retry(ask)


async def _one_ends(roster: Roster) -> None:
    ended = len(roster.outcomes)
    await roster.until(lambda: len(roster.outcomes) > ended)
