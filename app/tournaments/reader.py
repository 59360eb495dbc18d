"""What anyone who may see a tournament can read of it."""

import re
from collections.abc import AsyncIterator
from dataclasses import replace

from cachetools import LRUCache

from app.games.commands.outages import KnownOutages
from app.http.paging import check_cursor
from app.players.profiles import PLAYER_ID
from app.runtime.ids import ID
from app.tournaments import output, scoring
from app.tournaments.store.queries import Search, TournamentStore
from app.tournaments.tournament import Round, Tournament, no_such_tournament
from boardroom.wire import tournaments as wire
from boardroom.wire.problems import Refusal

_OFFSET = re.compile("[0-9]{1,9}")
_TABLES_KEPT = 50_000
_EXPORTED_AT_ONCE = 20


class TournamentReader:
    """`viewer` is a player's id, or None for someone without a token."""

    def __init__(self, store: TournamentStore, outages: KnownOutages) -> None:
        self._store, self._outages = store, outages
        self._rounds = LRUCache[str, tuple[object, list[Round]]](
            _TABLES_KEPT, lambda kept: 1 + sum(len(each.tables) for each in kept[1])
        )
        """A whole room asks for the standings after each result. Names and bans are not kept."""

    async def page(self, search: Search, viewer: str | None) -> wire.TournamentPage:
        check_cursor(search.before, ID)
        if search.player == "me":
            if viewer is None:
                raise Refusal("unauthenticated", "listing your own tournaments needs your token")
            search = replace(search, player=viewer)
        if search.player and not PLAYER_ID.fullmatch(search.player):
            return wire.TournamentPage((), None)
        found, cursor = await self._store.search(
            replace(search, private_too=search.player == viewer)
        )
        parts = await self._store.parts_of(viewer, [each.id for each in found]) if viewer else {}
        outages = self._outages.on_record
        items = tuple(output.summary(each, parts.get(each.id), outages) for each in found)
        return wire.TournamentPage(items, cursor)

    async def all_of(self, player: str, viewer: str | None) -> AsyncIterator[wire.Tournament]:
        """For an export. Anyone but the player is shown their part in each, but not its invites."""
        search = Search(_EXPORTED_AT_ONCE, player=player, private_too=True)
        while True:
            found, cursor = await self._store.search(search)
            for tournament in found:
                shown = await self.shown(tournament, player)
                yield shown if viewer == player else replace(shown, invite=None, watch_invite=None)
            if cursor is None:
                return
            search = replace(search, before=cursor)

    async def visible(self, id: str, viewer: str | None, invite: str | None) -> Tournament:
        if (tournament := await self._store.get(id)) is None:
            raise no_such_tournament()
        you = await self._part_of(viewer, id) if tournament.setup.invite else None
        tournament.check_visible(viewer, you.status if you else None, invite)
        return tournament

    async def may_see(self, id: str, viewer: str | None, invite: str | None) -> bool:
        try:
            await self.visible(id, viewer, invite)
        except Refusal as refusal:
            if refusal.code != "tournament_not_found":
                raise
            return False
        return True

    async def shown(self, tournament: Tournament, viewer: str | None) -> wire.Tournament:
        you = await self._part_of(viewer, tournament.id)
        adjustments = await self._store.adjustments(tournament.id)
        return output.in_full(tournament, viewer, you, adjustments, self._outages.on_record)

    async def rounds(self, tournament: Tournament, number: int | None) -> wire.Rounds:
        begun = [each for each in await self._begun(tournament) if number in (None, each.number)]
        return output.rounds(begun, await self._store.entrants(tournament.id))

    async def standings(
        self, tournament: Tournament, viewer: str | None, cursor: str | None, limit: int
    ) -> wire.StandingsPage:
        check_cursor(cursor, _OFFSET)
        ranked, end = await self._ranked(tournament), int(cursor or 0) + limit
        you = next((output.standing(each) for each in ranked if each.entrant.id == viewer), None)
        items = tuple(map(output.standing, ranked[end - limit : end]))
        return wire.StandingsPage(items, str(end) if end < len(ranked) else None, you)

    async def standings_as_csv(self, tournament: Tournament) -> bytes:
        return output.as_csv(await self._ranked(tournament))

    async def _ranked(self, tournament: Tournament) -> list[scoring.Standing]:
        store, id, rounds = self._store, tournament.id, await self._begun(tournament)
        return scoring.standings(await store.entrants(id), rounds, await store.adjustments(id))

    async def _begun(self, tournament: Tournament) -> list[Round]:
        version = tournament.version, tournament.changed_at
        kept_at, rounds = self._rounds.get(tournament.id, (None, []))
        if kept_at != version:
            rounds = await self._store.rounds(tournament, 1, tournament.round)
            self._rounds[tournament.id] = version, rounds
        return rounds

    async def _part_of(self, viewer: str | None, id: str) -> wire.Participation | None:
        return (await self._store.parts_of(viewer, [id])).get(id) if viewer else None
