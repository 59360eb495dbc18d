"""What can be done to a tournament, a method for each. Each gives it as the caller then sees it."""

import asyncio
from contextlib import suppress

from app.games.idempotency import receipt_for
from app.players.auth import Admin
from app.players.profiles import PLAYER_ID
from app.players.tokens import Caller
from app.runtime import clock
from app.runtime.limits import Limits
from app.tournaments import commands, schedule, scoring
from app.tournaments.director import Director
from app.tournaments.reader import TournamentReader
from app.tournaments.store.changes import Edit, TournamentWriter, Work
from app.tournaments.store.queries import TournamentStore
from app.tournaments.tournament import Entrant, Tournament
from boardroom.wire import tournaments as wire
from boardroom.wire.problems import Refusal

_SECONDS_TO_SEE_IT_DONE = 3
"""How long a request waits for the games that it starts. They are started all the same."""


class TournamentService:
    def __init__(
        self,
        store: TournamentStore,
        writer: TournamentWriter,
        reader: TournamentReader,
        director: Director,
        limits: Limits,
    ) -> None:
        self._store, self._writer, self._reader, self._director = store, writer, reader, director
        self._creations = limits.rate("new tournaments", 30, 1)
        self._changes = limits.rate("changes to tournaments", 200, 60)
        self._most_organised, self._most_entered = limits.quota(20), limits.quota(50)

    async def create(
        self, caller: Caller, request: wire.NewTournament, key: str | None
    ) -> wire.Tournament:
        self._creations.spend(caller.id)
        receipt = receipt_for(caller.id, key, request) if key else None

        def make() -> Tournament:
            digest = receipt.digest if receipt else None
            return commands.new_tournament(request, caller, clock.now(), digest)

        made = await self._writer.create(caller.id, make, receipt, self._most_organised)
        return await self._reader.shown(made, caller.id)

    async def enter(self, caller: Caller, id: str, invite: str | None) -> wire.Tournament:
        async def work(edit: Edit) -> None:
            was = await edit.entrant(caller.id)
            if not (was and was.status == "entered"):
                commands.check_may_enter(edit.tournament, caller, was and was.status, invite)
                await edit.enter(caller.id, was, self._most_entered)

        self._changes.spend(caller.id)
        # A no-show that has yet to be counted would otherwise undo this entry.
        tournament = await self._reader.visible(id, caller.id, invite)
        await self._director.count(id, await self._store.uncounted_game_of(tournament, caller.id))
        return await self._change(caller, id, work)

    async def withdraw(self, caller: Caller, id: str, invite: str | None) -> wire.Tournament:
        async def work(edit: Edit) -> None:
            was = await edit.entrant(caller.id)
            edit.tournament.check_visible(caller.id, was and was.status, invite)
            if was is None:
                raise Refusal("not_an_entrant", "you have not entered this tournament")
            if was.status in ("entered", "no_show"):
                commands.check_not_over(edit.tournament)
                await edit.set_status(caller.id, "withdrawn")

        self._changes.spend(caller.id)
        return await self._change(caller, id, work)

    async def update(
        self, caller: Caller, id: str, request: wire.TournamentUpdate, invite: str | None
    ) -> wire.Tournament:
        async def work(edit: Edit) -> None:
            old = edit.tournament
            new = edit.tournament = commands.updated(old, request, clock.now())
            if new.name != old.name or new.description not in (None, old.description):
                edit.check_may_write()

        await self._as_organiser(caller, id, invite)
        return await self._change(caller, id, work)

    async def start(self, caller: Caller, id: str, invite: str | None) -> wire.Tournament:
        async def work(edit: Edit) -> None:
            commands.check_not_started(edit.tournament)
            edit.tournament = commands.call_round(edit.tournament, 1, clock.now())

        await self._as_organiser(caller, id, invite)
        return await self._change_and_advance(caller, id, work)

    async def start_round(
        self, caller: Caller, id: str, request: wire.NewRound, invite: str | None
    ) -> wire.Tournament:
        number, tables = request.number, request.tables
        tournament = await self._as_organiser(caller, id, invite)
        await self._director.count(id, await self._store.uncounted_endings(tournament))
        ranked: list[scoring.Standing] = []
        if tables is not None and tournament.is_final(number):
            tournament = await self._reader.visible(id, caller.id, invite)
            commands.call_round(tournament, number, clock.now())  # Or results could still come.
            ranked, _ = await self._director.standings(tournament)

        async def work(edit: Edit) -> None:
            edit.tournament = commands.call_round(edit.tournament, number, clock.now())
            if tables is not None:
                ready, seats = await edit.ready(), tournament.setup.seats
                players = scoring.finalists(ranked, ready, seats) if ranked else ready
                await edit.seat(number, commands.seating_by_hand(tables, players, seats))

        return await self._change_and_advance(caller, id, work)

    async def cancel(self, caller: Caller, id: str, invite: str | None) -> wire.Tournament:
        async def work(edit: Edit) -> None:
            edit.tournament = commands.cancel(edit.tournament)

        await self._as_organiser(caller, id, invite)
        return await self._change(caller, id, work)

    async def remove(
        self, caller: Caller, id: str, player: str, invite: str | None
    ) -> wire.Tournament:
        async def work(edit: Edit) -> None:
            if (entrant := await _entrant(edit, player)).status != "removed":
                commands.check_not_cancelled(edit.tournament)
                await edit.remove(entrant.id)

        await self._as_organiser(caller, id, invite)
        return await self._change_and_advance(caller, id, work)

    async def adjust(
        self,
        caller: Caller,
        id: str,
        request: wire.NewAdjustment,
        key: str | None,
        invite: str | None,
    ) -> wire.Tournament:
        receipt = receipt_for(caller.id, key, request) if key else None

        async def work(edit: Edit) -> None:
            commands.check_not_cancelled(edit.tournament)
            entrant = await _entrant(edit, request.player, field="player")
            edit.check_may_write()
            points = round(request.points * scoring.POINT)
            await edit.adjust(entrant.id, points, request.reason, receipt)

        await self._as_organiser(caller, id, invite)
        return await self._change(caller, id, work)

    async def abort(self, admin: Admin, id: str, *, erase: bool) -> None:
        """For an operator or a moderator. It works on a damaged tournament too."""

        async def work(edit: Edit) -> None:
            if admin.moderator and await edit.entrant(admin.moderator):
                raise Refusal(
                    "forbidden", "a moderator cannot abort a tournament that they entered"
                )
            if erase:
                await edit.erase_text()
            else:
                commands.check_not_over(edit.tournament)
            if not edit.tournament.is_over:
                edit.tournament = schedule.cancelled(edit.tournament, "operator")
            await edit.log(admin.act("erase_tournament" if erase else "abort_tournament", id))

        await self._writer.change(id, work, even_if_damaged=True)
        if erase:
            await self._writer.wipe_erased()

    async def _as_organiser(self, caller: Caller, id: str, invite: str | None) -> Tournament:
        """A tournament's organiser never changes, so this need not be checked under its lock."""
        self._changes.spend(caller.id)
        tournament = await self._reader.visible(id, caller.id, invite)
        if not tournament.is_organiser(caller.id):
            raise Refusal("not_the_organiser", "only the tournament's organiser may do this")
        return tournament

    async def _change(self, caller: Caller, id: str, work: Work) -> wire.Tournament:
        changed = await self._writer.change(id, work, actor=caller.id)
        return await self._reader.shown(changed, caller.id)

    async def _change_and_advance(self, caller: Caller, id: str, work: Work) -> wire.Tournament:
        """The change also leaves a job, which does the rest if this replica cannot."""
        changed = await self._writer.change(id, work, actor=caller.id)
        with suppress(Refusal, TimeoutError):
            async with asyncio.timeout(_SECONDS_TO_SEE_IT_DONE):
                changed = await self._director.advance(id) or changed
        return await self._reader.shown(changed, caller.id)


async def _entrant(edit: Edit, player: str, field: str | None = None) -> Entrant:
    if not (PLAYER_ID.fullmatch(player) and (entrant := await edit.entrant(player))):
        raise Refusal("player_not_found", "no entrant of this tournament has this id", field=field)
    return entrant
