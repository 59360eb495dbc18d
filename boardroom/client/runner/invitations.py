"""Answering the invitations and rematches that hold a seat for the bot."""

import asyncio
from contextlib import suppress

from boardroom.client.errors import Refused
from boardroom.client.runner import log
from boardroom.client.runner.connection import Connection
from boardroom.client.runner.find_games import RunOptions, leave_tables
from boardroom.client.runner.roster import Roster
from boardroom.wire.games import Game

REMATCH_SECONDS = 300
"""How long the bot waits at a rematch for the other players to answer."""
WAITING_PER_HOST = 20
"""Or one person's tables, which need never start, could use up the bot's quota of games."""


class Invitations:
    """`options` is None for a bot that plays named games and no others."""

    def __init__(self, connection: Connection, roster: Roster, options: RunOptions | None) -> None:
        self._connection, self._roster, self._options = connection, roster, options

    async def answer(self) -> None:
        """Runs until it is cancelled."""
        pending = self._roster.invitations
        async with asyncio.TaskGroup() as waits:
            while True:
                await self._roster.until(lambda: pending)
                game = pending.pop(next(iter(pending)))
                is_rematch = self._roster.player_id not in game.invited
                if not self._should_answer(game, is_rematch):
                    log.left_unanswered(game)
                elif why_not := self._objection(game, is_rematch) or await self._accept(game):
                    log.declined(game, why_not)
                    await self._leave(game.id)
                elif is_rematch:
                    waits.create_task(self._wait_for_the_others(game.id))

    def _should_answer(self, game: Game, is_rematch: bool) -> bool:
        """The rest may be for another copy of the bot, or for its owner to answer."""
        if self._options is None:
            return is_rematch and game.rematch_of in self._roster.outcomes
        return is_rematch or self._options.accept

    def _objection(self, game: Game, is_rematch: bool) -> str | None:
        roster, options = self._roster, self._options
        promised = roster.played + len(roster.seats) - len(roster.waiting_matches)
        if options is None or promised >= options.games:
            return "the bot has had its games"
        if is_rematch:  # It is asked for just when the bot has found its next game.
            return None
        if game.clock is None:
            return "it has no clock, so it might never end"
        if roster.waiting_for(game.host) >= WAITING_PER_HOST:
            return "too many of its host's tables have yet to start"
        return "the bot is busy" if roster.busy_with >= options.at_once else None

    async def _accept(self, game: Game) -> str | None:
        """Returns why the server would not have it, if so."""
        roster, client = self._roster, self._connection.client
        roster.accepted.add(game.id)
        try:
            roster.add_game(await self._connection.retry(lambda _: client.join_game(game.id)))
        except Refused as refusal:
            roster.accepted.discard(game.id)
            return f"the server refused: {refusal}"
        if (options := self._options) and (
            roster.busy_with > options.at_once or roster.played + len(roster.seats) > options.games
        ):
            await leave_tables(client, roster.waiting_matches)
        return None

    async def _wait_for_the_others(self, game_id: str) -> None:
        try:
            async with asyncio.timeout(REMATCH_SECONDS):
                await self._roster.until(lambda: game_id not in self._roster.waiting_as_guest)
        except TimeoutError:
            await self._leave(game_id)

    async def _leave(self, game_id: str) -> None:
        client = self._connection.client
        with suppress(Refused):  # The seat is gone already, or the game has just started.
            await self._connection.retry(lambda _: client.leave_game(game_id))
