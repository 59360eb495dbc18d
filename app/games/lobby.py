"""Lists of games, and the live list of public tables that wait for players."""

import asyncio
from collections.abc import Callable
from dataclasses import replace

from app.games.game import GAME_ID
from app.games.loader import GameLoader
from app.games.output.update import Update
from app.games.store.queries import GameStore, Search
from app.runtime.limits import MAX_PAGE
from app.runtime.tasks import Tasks
from boardroom.wire.games import GamePage
from boardroom.wire.messages import LobbyMessage
from boardroom.wire.problems import Refusal
from engine import to_json

_PAUSE_SECONDS = 0.1
"""Between two readings of the lobby, so that a rush of changes costs no more than a few."""


class Lobby:
    def __init__(self, loader: GameLoader, store: GameStore, tasks: Tasks) -> None:
        self._loader, self._store, self._tasks = loader, store, tasks
        self._watchers: set[Callable[[], None]] = set()
        self._stale = self._reading = False
        self.message: bytes | None = None
        """The latest `lobby` message, while anyone watches."""

    async def page(self, search: Search) -> GamePage:
        if search.before and not GAME_ID.fullmatch(search.before):
            raise Refusal.invalid("cursor", "must be the next_cursor of an earlier page")
        rows = await self._store.search(replace(search, limit=search.limit + 1))
        games = await self._loader.games_in(rows[: search.limit])
        items = tuple(Update(game).summary_for(search.viewer) for game in games)
        return GamePage(items, items[-1].id if rows[search.limit :] else None)

    def watch(self, wake: Callable[[], None]) -> None:
        """`wake` is called when there is a first `message`, and whenever there is a new one."""
        self._watchers.add(wake)
        if self.message:
            wake()
        else:
            self.may_have_changed()

    def unwatch(self, wake: Callable[[], None]) -> None:
        self._watchers.discard(wake)
        if not self._watchers:
            self.message = None

    def may_have_changed(self) -> None:
        self._stale = True
        if self._watchers and not self._reading:
            self._reading = True
            self._tasks.spawn(self._read())

    async def _read(self) -> None:
        try:
            while self._stale and self._watchers:
                self._stale = False
                page = await self.page(Search(MAX_PAGE, status="waiting"))
                message = to_json(LobbyMessage(page.items))
                if self._watchers and message != self.message:
                    self.message = message
                    for wake in self._watchers:
                        wake()
                await asyncio.sleep(_PAUSE_SECONDS)
        finally:
            self._reading = False
