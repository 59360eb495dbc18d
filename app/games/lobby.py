"""Lists of games."""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple, TypeAlias

from cachetools import LRUCache

from app.db.database import Row
from app.games.game import GAME_ID, Game
from app.games.loader import GameLoader
from app.games.output.update import Update
from app.games.store.queries import GameStore, Search
from app.runtime.damage import Damaged
from boardroom.wire.games import GamePage, GameSummary
from boardroom.wire.problems import Refusal

_KEPT = 1000

MaySee: TypeAlias = Callable[[str, str | None, str | None], Awaitable[bool]]
"""Takes a tournament's id, a viewer's and an invite, and says whether the viewer may see it."""


class _Listed(NamedTuple):
    game: Game
    for_spectators: GameSummary


class Lobby:
    def __init__(self, loader: GameLoader, store: GameStore, may_see: MaySee) -> None:
        self._loader, self._store, self._may_see = loader, store, may_see
        self._listed = LRUCache[str, _Listed](_KEPT)
        """The first pages are asked for again and again. A game that is as it was is not parsed."""

    async def page(self, search: Search, invite: str | None = None) -> GamePage:
        if search.before and not GAME_ID.fullmatch(search.before):
            raise Refusal.invalid("cursor", "must be the next_cursor of an earlier page")
        if search.tournament:
            if not await self._may_see(search.tournament, search.viewer, invite):
                return GamePage((), None)
            search = replace(search, everything=True)
        rows = await self._store.search(replace(search, limit=search.limit + 1))
        items = tuple(
            summary
            if game.seat_of(search.viewer) is None
            else Update(game).summary_for(search.viewer)
            for game, summary in await self._list(rows[: search.limit])
        )
        return GamePage(items, rows[search.limit - 1].id if rows[search.limit :] else None)

    async def _list(self, rows: Sequence[Row]) -> list[_Listed]:
        """Any game that is damaged is left out."""
        loader = self._loader
        kept = [each.game for row in rows if (each := self._listed.get(row.id))]
        known = {game.id: game for game in await loader.with_current_names(kept)}
        unknown = await loader.games_in([row for row in rows if row.id not in known])
        known |= {game.id: game for game in unknown}
        listed = []
        for row in rows:
            if game := known.get(row.id):
                with suppress(Damaged):
                    game = game if game.seq == row.seq else await loader.as_of(game, row)
                    listed.append(self._summarised(loader.with_times(game)))
        return listed

    def _summarised(self, game: Game) -> _Listed:
        if (listed := self._listed.get(game.id)) is None or listed.game is not game:
            listed = self._listed[game.id] = _Listed(game, Update(game).summary_for(None))
        return listed
