"""Lists of games."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from cachetools import LRUCache

from app.db.database import Row
from app.games.game import GAME_ID, Game
from app.games.loader import GameLoader
from app.games.output.update import Update
from app.games.store.queries import GameStore, Search
from boardroom.wire.games import GamePage, GameSummary
from boardroom.wire.problems import Refusal

_KEPT = 1000


class _Listed(NamedTuple):
    game: Game
    for_spectators: GameSummary


class Lobby:
    def __init__(self, loader: GameLoader, store: GameStore) -> None:
        self._loader, self._store = loader, store
        self._listed = LRUCache[str, _Listed](_KEPT)
        """The first pages are asked for again and again. A game that is as it was is not parsed."""

    async def page(self, search: Search) -> GamePage:
        if search.before and not GAME_ID.fullmatch(search.before):
            raise Refusal.invalid("cursor", "must be the next_cursor of an earlier page")
        rows = await self._store.search(replace(search, limit=search.limit + 1))
        items = tuple(
            summary
            if game.seat_of(search.viewer) is None
            else Update(game).summary_for(search.viewer)
            for game, summary in await self._list(rows[: search.limit])
        )
        return GamePage(items, items[-1].id if rows[search.limit :] else None)

    async def _list(self, rows: Sequence[Row]) -> list[_Listed]:
        kept = {row.id: each for row in rows if (each := self._listed.get(row.id))}
        standing = await self._loader.with_current_names([each.game for each in kept.values()])
        found = {game.id: kept[game.id] for game in standing}
        news = await self._loader.games_in([row for row in rows if row.id not in found])
        for row in rows:
            if row.id in found and (game := found[row.id].game).seq != row.seq:
                news.append(await self._loader.as_of(game, row))
        for game in news:
            found[game.id] = self._listed[game.id] = _Listed(game, Update(game).summary_for(None))
        return [found[row.id] for row in rows]
