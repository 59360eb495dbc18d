"""Running a tournament: calling each round, pairing it, starting its games and counting them.

Every step can be repeated, by any replica, so one that dies half-way is finished by another.
"""

import asyncio
import secrets
import time
from collections.abc import Collection
from random import Random
from weakref import WeakValueDictionary

from app.games.commands.create import TournamentRules
from app.games.commands.outages import KnownOutages
from app.games.tournament_games import SEATED_AT_ONCE, TournamentGames
from app.runtime import clock
from app.runtime.tasks import Tasks
from app.tournaments import schedule, scoring
from app.tournaments.pairing import Seating, pair
from app.tournaments.store.changes import Edit, TournamentWriter
from app.tournaments.store.queries import TournamentStore
from app.tournaments.tournament import Round, Tournament

_SECONDS_FOR_A_BATCH = 0.14
"""A large round's games are started a few at a time, at this pace, so that other games' moves
mostly find the process and the database free."""


class Director:
    def __init__(
        self,
        store: TournamentStore,
        writer: TournamentWriter,
        games: TournamentGames,
        outages: KnownOutages,
        tasks: Tasks,
    ) -> None:
        self._store, self._writer, self._games = store, writer, games
        self._outages, self._tasks = outages, tasks
        self._turns = WeakValueDictionary[str, asyncio.Lock]()
        """So that one replica does not do the same work twice at once."""

    async def advance(self, id: str) -> Tournament | None:
        """Do all that is due. It goes on even if its caller stops waiting."""
        return await asyncio.shield(self._tasks.spawn(self._advance(id)))

    async def count(self, id: str, games: Collection[str]) -> None:
        """Take in what has happened in some of a tournament's games."""
        if games and (outcomes := await self._games.outcomes(games)):
            await self._writer.change(id, lambda edit: edit.count(outcomes))

    async def standings(self, tournament: Tournament) -> tuple[list[scoring.Standing], list[Round]]:
        """As the rounds that have begun leave them, with those rounds."""
        store, id = self._store, tournament.id
        rounds = await store.rounds(tournament, 1, tournament.round)
        facts = await store.entrants(id), rounds, await store.adjustments(id)
        return await asyncio.to_thread(scoring.standings, *facts), rounds

    async def _advance(self, id: str) -> Tournament | None:
        async def take_step(edit: Edit) -> None:
            edit.tournament = self._on_due(edit.tournament)

        async with self._turns.setdefault(id, asyncio.Lock()):
            if (tournament := await self._store.get(id)) is None:
                return None
            if self._on_due(tournament) != tournament:
                tournament = await self._writer.change(id, take_step)
            if tournament.is_seating:
                tournament = await self._seat(tournament)
            if tournament.games_left and not tournament.is_over:
                for game, player in await self._store.seats_of_the_removed(tournament):
                    await self._games.remove(game, player)
            return tournament

    def _on_due(self, tournament: Tournament) -> Tournament:
        now = clock.now()
        return schedule.on_due(tournament, now, self._outages.up_to(now))

    async def _seat(self, tournament: Tournament) -> Tournament:
        number = tournament.called
        if not (paired := await self._store.rounds(tournament, number, number)):
            seating = await self._pair(tournament)

            async def store_the_pairing(edit: Edit) -> None:
                if edit.tournament.is_seating:
                    await edit.seat(number, seating)

            # Another replica may have stored a pairing of its own, and that one then stands.
            tournament = await self._writer.change(tournament.id, store_the_pairing)
            if tournament.is_over:
                return tournament
            paired = await self._store.rounds(tournament, number, number)
        for each in paired:
            await self._start_games(tournament, each)

        async def begin(edit: Edit) -> None:
            edit.tournament = edit.tournament._replace(round=max(edit.tournament.round, number))

        return await self._writer.change(tournament.id, begin)

    async def _pair(self, tournament: Tournament) -> Seating:
        setup, chance = tournament.setup, Random(secrets.randbits(128))
        ranked, rounds = await self.standings(tournament)
        called = [each for each in ranked if each.entrant.called >= tournament.called]
        points = {each.entrant.id: each.points * (setup.pairing == "swiss") for each in called}
        if tournament.is_final(tournament.called):
            points = dict.fromkeys(scoring.finalists(ranked, points, setup.seats), 0)
        return await asyncio.to_thread(pair, points, setup.seats, rounds, chance, _rest)

    async def _start_games(self, tournament: Tournament, paired: Round) -> None:
        setup = tournament.setup
        rules = TournamentRules(
            *(tournament.id, tournament.organiser.player.id, setup.invite, setup.rules),
            *(setup.move_seconds, setup.bank_seconds, setup.rated),
        )
        # A game that has been counted may have been pruned since, and must not be made again.
        tables = {table.game: table.players for table in paired.tables if not table.is_over}
        existing = await self._games.existing(tables)
        missing = [(game, players) for game, players in tables.items() if game not in existing]
        most = SEATED_AT_ONCE // setup.seats
        while some := missing[:most]:
            next_at, missing = time.monotonic() + _SECONDS_FOR_A_BATCH, missing[most:]
            await self._games.start(rules, dict(some))
            if missing:
                await asyncio.sleep(next_at - time.monotonic())


def _rest() -> None:
    """A thread that never sleeps makes the event loop wait for the interpreter's lock after every
    read and write, which would make each move several times slower."""
    time.sleep(0.002)
