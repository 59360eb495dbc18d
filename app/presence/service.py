"""Who is online: at a table, and among the bots."""

from collections.abc import Sequence

from app.games.game import Game
from app.games.loader import GameLoader
from app.players.profiles import PLAYER_ID, profile_fields
from app.presence.store import PresenceStore
from app.presence.tracker import Tracker
from app.runtime import clock
from boardroom.wire.presence import OnlineBot, OnlineBots, Presence, SeatPresence, Terms
from boardroom.wire.problems import Refusal
from engine.internal import Reader, read_json

_read_terms: Reader[Terms] = Reader(Terms, unknown_fields=True)


class PresenceService:
    def __init__(self, tracker: Tracker, loader: GameLoader, store: PresenceStore) -> None:
        self._tracker, self._loader, self._store = tracker, loader, store

    async def at_table(self, game_id: str, viewer: str | None, invite: str | None) -> Presence:
        game = await self._loader.load_visible(game_id, viewer, invite)
        return (await self.at_tables([game]))[0]

    async def at_tables(self, games: Sequence[Game]) -> list[Presence]:
        seats = [seat for game in games for seat in game.seats]
        players = {seat.player for seat in seats if not (seat.held or seat.house_bot)}
        seen, now = await self._tracker.sightings(players), clock.now()
        return [
            Presence(
                tuple(
                    SeatPresence(number, seat.house_bot or seen[seat.player].is_online(now))
                    for number, seat in enumerate(game.seats)
                    if not seat.held
                )
            )
            for game in games
        ]

    async def bots(self, cursor: str | None, limit: int) -> OnlineBots:
        if cursor and not PLAYER_ID.fullmatch(cursor):
            raise Refusal.invalid("cursor", "must be the next_cursor of an earlier page")
        terms = await self._tracker.accepting()
        ids = [player for player in terms if player > (cursor or "")]
        rows = await self._store.bots_among(ids, limit + 1)
        items = tuple(
            OnlineBot(**profile_fields(row), terms=_load_terms(terms[row.id]))
            for row in rows[:limit]
        )
        return OnlineBots(items, items[-1].id if rows[limit:] else None)


def _load_terms(stored: str | None) -> Terms | None:
    return _read_terms(read_json(stored)) if stored else None
