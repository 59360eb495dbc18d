"""Answering the invitations and rematches that hold a seat for the bot."""

import asyncio
from contextlib import suppress
from typing import NoReturn

from boardroom.client.errors import Refused
from boardroom.client.runner import log
from boardroom.client.runner.connection import Connection
from boardroom.client.runner.find_games import leave_tables
from boardroom.client.runner.options import Commitments, RunOptions, reason_to_decline
from boardroom.client.runner.roster import Roster
from boardroom.wire.games import Game
from boardroom.wire.table_events import DeclineReason

WAIT_SECONDS = 300
"""How long the bot keeps its seat at a table that it has accepted, and that does not start."""


class Invitations:
    """`options` is None for a bot that plays named games and no others."""

    def __init__(self, connection: Connection, roster: Roster, options: RunOptions | None) -> None:
        self._connection, self._roster, self._options = connection, roster, options
        self._timed: set[str] = set()
        """The accepted tables whose wait is being timed."""

    async def answer(self) -> NoReturn:
        """Answer one at a time, so that each decision counts the seats taken before it."""
        roster = self._roster
        async with asyncio.TaskGroup() as timers:
            while True:
                await roster.until(lambda: roster.invitations or self._untimed())
                for game in self._untimed():
                    self._timed.add(game.id)
                    timers.create_task(self._leave_unless_it_starts(game))
                if roster.invitations:
                    await self._answer(roster.invitations.pop(next(iter(roster.invitations))))

    def _untimed(self) -> list[Game]:
        return [game for game in self._roster.waiting_as_guest if game.id not in self._timed]

    async def _answer(self, game: Game) -> None:
        if not self._is_for_this_run(game):
            log.left_unanswered(game)
        elif self._options is None:
            await self._decline(game, "stopping")
        elif reason := reason_to_decline(game, self._options, self._commitments(game)):
            await self._decline(game, reason)
        else:
            await self._accept(game, self._options)

    def _is_for_this_run(self, game: Game) -> bool:
        """Any other seat may be for another copy of the bot, or for its owner to answer."""
        is_rematch = self._roster.player_id not in game.invited
        if self._options is None:
            return is_rematch and game.rematch_of in self._roster.outcomes
        return is_rematch or self._options.terms is not None

    def _commitments(self, offered: Game) -> Commitments:
        roster = self._roster
        # The offer of a rematch can arrive before the news that the game before it has ended.
        counted = {id: seat for id, seat in roster.unfinished.items() if id != offered.rematch_of}
        with_host = sum(offered.host in seat.people for seat in counted.values())
        # A bot that seeks games finds its next one just before it is asked for a rematch. So its
        # rematches are counted apart, or it would be too busy for every one.
        seeks = not (self._options and self._options.terms)
        open_games = counted.keys() & roster.accepted if seeks else counted
        in_all = roster.played + len(roster.seats) - len(roster.waiting_matches)
        return Commitments(in_all, len(open_games), with_host)

    async def _accept(self, game: Game, options: RunOptions) -> None:
        roster, client = self._roster, self._connection.client
        fewest = options.terms.min_seats if options.terms else None
        roster.accepted.add(game.id)
        try:
            joined = await self._connection.retry(
                lambda _: client.join_game(game.id, min_seats=fewest)
            )
        except Refused as refusal:
            roster.accepted.discard(game.id)
            log.could_not_accept(game, refusal)
            await self._leave(game.id, "busy" if refusal.code == "too_many_games" else None)
            return
        roster.add_game(joined, offered_by=game.host)
        if roster.busy_with > options.at_once or roster.played + len(roster.seats) > options.games:
            await leave_tables(client, roster.waiting_matches)

    async def _leave_unless_it_starts(self, game: Game) -> None:
        def is_waiting() -> bool:
            return any(each.id == game.id for each in self._roster.waiting_as_guest)

        while is_waiting():
            try:
                async with asyncio.timeout(WAIT_SECONDS):
                    await self._roster.until(lambda: not is_waiting())
            except TimeoutError:
                await self._decline(game, "not_started")
        self._timed.discard(game.id)

    async def _decline(self, game: Game, reason: DeclineReason) -> None:
        log.declined(game, reason)
        await self._leave(game.id, reason)

    async def _leave(self, game_id: str, reason: DeclineReason | None) -> None:
        client = self._connection.client
        with suppress(Refused):  # The seat is gone already, or the game has just started.
            await self._connection.retry(lambda _: client.leave_game(game_id, reason=reason))
