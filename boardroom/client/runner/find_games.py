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
from boardroom.wire.games import Game, Opponents

_SECONDS_TO_LEAVE = 3


@dataclass(frozen=True, slots=True)
class Wanted:
    """The games to look for. `games` is how many in all, which may be infinite."""

    seats: int
    ruleset: str | None
    against: Sequence[str]
    games: float
    at_once: int
    rated: bool
    opponents: Opponents | None
    accept: bool
    """Take invitations, and look for nothing."""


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
    def is_done() -> bool:
        # A matchmade table that is one too many might never fill, and is left on the way out.
        return roster.played >= wanted.games and len(roster.seats) == len(roster.waiting_matches)

    def needs_a_game() -> bool:
        # While its table waits, matchmaking would only give the same seat again.
        has_room = roster.busy_with < wanted.at_once and not roster.waiting_matches
        return has_room and roster.played + len(roster.seats) < wanted.games and not wanted.accept

    backoff, key = Backoff(), uuid.uuid4().hex
    while True:
        await roster.until(lambda: is_done() or needs_a_game())
        if is_done():
            return
        try:
            roster.take_up(await _new_seat(connection, wanted, key))
            backoff, key = Backoff(), uuid.uuid4().hex
        except ClientError as error:
            if error.code == "too_many_games" and roster.seats:
                await _one_ends(roster)
            else:
                await connection.wait_out(error, backoff)
                await connection.retry(lambda _: _find_lost_seats(connection.client, roster))


async def leave_tables(client: Client, game_ids: Sequence[str]) -> None:
    """Leave tables that wait, so that none starts with a bot that will not be there."""
    with suppress(ClientError, TimeoutError):
        async with asyncio.timeout(_SECONDS_TO_LEAVE):
            for game_id in game_ids:
                with suppress(Refused):  # It has just started, and the next run will resume it.
                    await client.leave_game(game_id, resign=False)


async def _join(connection: Connection, game_id: str, invite: str | None) -> Game:
    return await connection.retry(lambda _: connection.client.join_game(game_id, invite=invite))


async def _new_seat(connection: Connection, wanted: Wanted, key: str) -> Game:
    client = connection.client
    if not wanted.against:
        return await client.find_match(
            wanted.seats,
            wanted.ruleset,
            rated=wanted.rated or None,  # An older server refuses the field, even as false.
            opponents=wanted.opponents,
            idempotency_key=key,
            repeat=False,
        )
    return await connection.retry(
        lambda _: client.create_game(
            wanted.seats, ruleset=wanted.ruleset, bots=wanted.against, idempotency_key=key
        )
    )


async def _one_ends(roster: Roster) -> None:
    ended = len(roster.outcomes)
    await roster.until(lambda: len(roster.outcomes) > ended)


async def _find_lost_seats(client: Client, roster: Roster) -> None:
    """Matchmaking may have given a seat whose answer was lost. An older server, which ignores
    the idempotency key, would give another if it were asked again."""
    for status in ("waiting", "playing"):
        for listed in (await client.list_games(player="me", status=status, limit=100)).items:
            if listed.you is not None and listed.id not in roster.seats:
                roster.take_up(await client.get_game(listed.id))
