"""What each rated game did to its players' ratings."""

import re

from app.db.database import Row
from app.games.loader import GameLoader
from app.games.output.secret_filter import check_has_no_secrets
from app.games.store.ratings import RatingStore
from app.players.profiles import Profiles
from app.runtime.clock import as_datetime
from boardroom.wire.problems import Refusal
from boardroom.wire.ratings import GameRatings, RatingChange, RatingHistory, SeatRating

_CURSOR = re.compile("[0-9]{1,9}")


class RatingChanges:
    def __init__(self, store: RatingStore, loader: GameLoader, profiles: Profiles) -> None:
        self._store, self._loader, self._profiles = store, loader, profiles

    async def of_game(self, game_id: str, viewer: str | None, invite: str | None) -> GameRatings:
        game = await self._loader.load_visible(game_id, viewer, invite)
        check_has_no_secrets(game)
        rows = {row.player_id: row for row in await self._store.of_game(game.id)}
        await self._loader.check_exists(game.id)
        return GameRatings(
            tuple(
                SeatRating(number, row.before, row.after)
                for number, seat in enumerate(game.seats)
                if (row := rows.get(seat.player))
            )
        )

    async def of_player(self, player_id: str, cursor: str | None, limit: int) -> RatingHistory:
        if cursor and not _CURSOR.fullmatch(cursor):
            raise Refusal.invalid("cursor", "must be the next_cursor of an earlier page")
        player = await self._profiles.profile(player_id)
        rows = await self._store.of_player(player.id, int(cursor) if cursor else None, limit + 1)
        items = tuple(map(rating_change, rows[:limit]))
        return RatingHistory(items, str(rows[limit - 1].number) if rows[limit:] else None)


def rating_change(row: Row) -> RatingChange:
    at = as_datetime(row.at)
    return RatingChange(row.game_id, at, row.before, row.after, correction=row.is_correction)
