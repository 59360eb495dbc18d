"""Getting seats: in named games, by matchmaking, or against house bots."""

import asyncio
import uuid
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from boardroom.client.backoff import Backoff
from boardroom.client.client import Client
from boardroom.client.errors import ClientError, Refused
from boardroom.client.runner import log
from boardroom.client.runner.connection import Connection
from boardroom.client.runner.roster import Roster
from boardroom.wire.games import Game

_SECONDS_TO_LEAVE = 3


@dataclass(frozen=True, slots=True)
class Wanted:
    """The games to look for. `games` is how many in all, and None has no end."""

    seats: int
    ruleset: str | None
    against: Sequence[str]
    games: int | None
    at_once: int


async def join_games(
    connection: Connection, roster: Roster, invites: Mapping[str, str | None]
) -> None:
    """Play out the games that will have the bot, and only then raise for one that would not."""
    refusals: dict[str, ClientError] = {}
    for game_id, invite in invites.items():
        try:
            roster.take_up(await _join(connection, game_id, invite))
        except ClientError as refusal:
            refusals[game_id] = refusal
            if len(invites) > 1:
                log.refused(game_id, refusal)
    await roster.until(lambda: not roster.seats)
    for error in refusals.values():
        raise error


async def seek_games(connection: Connection, roster: Roster, wanted: Wanted) -> None:
    def has_enough() -> bool:
        return wanted.games is not None and len(roster.seats) + len(roster.outcomes) >= wanted.games

    def is_done() -> bool:
        # A matchmade table that is one too many might never fill, and is left on the way out.
        surplus = roster.waiting_matches if len(roster.outcomes) >= (wanted.games or 0) else []
        return len(roster.seats) == len(surplus)

    def has_room() -> bool:
        # While its table waits, matchmaking would only give the same seat again.
        return len(roster.seats) < wanted.at_once and not roster.waiting_matches

    backoff = Backoff()
    while True:
        await roster.until(lambda: has_enough() or has_room())
        if has_enough():
            return await roster.until(is_done)
        try:
            roster.take_up(await _new_seat(connection, wanted))
            backoff = Backoff()
        except ClientError as error:
            if error.code == "too_many_games" and roster.seats:
                await _one_ends(roster)
            else:
                await connection.wait_out(error, backoff)
                await connection.retry(lambda _: _find_lost_seats(connection.client, roster))


async def leave_matches(client: Client, game_ids: Sequence[str]) -> None:
    """On the way out, so that no one is matched with a bot that is not there."""
    with suppress(ClientError, TimeoutError):
        async with asyncio.timeout(_SECONDS_TO_LEAVE):
            for game_id in game_ids:
                with suppress(Refused):  # It has just started, and the next run will resume it.
                    await client.leave_game(game_id, resign=False)


async def _join(connection: Connection, game_id: str, invite: str | None) -> Game:
    return await connection.retry(lambda _: connection.client.join_game(game_id, invite=invite))


async def _new_seat(connection: Connection, wanted: Wanted) -> Game:
    client, key = connection.client, uuid.uuid4().hex
    if not wanted.against:
        return await client.find_match(wanted.seats, wanted.ruleset)
    return await connection.retry(
        lambda _: client.create_game(
            wanted.seats, ruleset=wanted.ruleset, bots=wanted.against, idempotency_key=key
        )
    )


async def _one_ends(roster: Roster) -> None:
    ended = len(roster.outcomes)
    await roster.until(lambda: len(roster.outcomes) > ended)


async def _find_lost_seats(client: Client, roster: Roster) -> None:
    """Matchmaking may have given a seat whose answer was lost. Asking again would take another."""
    for status in ("waiting", "playing"):
        for listed in (await client.list_games(player="me", status=status, limit=100)).items:
            if listed.you is not None and listed.id not in roster.seats:
                roster.take_up(await client.get_game(listed.id))
