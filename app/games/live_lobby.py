"""The live list of public tables that wait for players."""

import asyncio
import time
from typing import TypeAlias

from app.games.live.feed import Announce
from app.games.lobby import Lobby
from app.games.store.queries import Search
from app.runtime.limits import LOBBY_BYTES_A_SECOND, MAX_PAGE
from app.runtime.tasks import Tasks
from engine import to_json

Tables: TypeAlias = dict[str, bytes]
"""Each one's JSON by its id, newest first."""

_PAUSE_SECONDS = 0.1
"""Between two readings of the lobby, so that a rush of changes costs no more than a few."""


class LobbyWatch:
    """One socket's. However slowly it reads, one message brings it up to date."""

    def __init__(self, announce: Announce, *, changes: bool) -> None:
        self._announce, self._changes = announce, changes
        self._latest: Tables | None = None
        self._sent: Tables | None = None
        self._quiet_until = 0.0
        self._timer: asyncio.TimerHandle | None = None

    def show(self, tables: Tables) -> None:
        self._latest = tables
        if (wait := self._quiet_until - time.monotonic()) <= 0:
            self._announce(self._message)
        elif not self._timer:
            self._timer = asyncio.get_running_loop().call_later(wait, self._announce, self._message)

    def close(self) -> None:
        self._latest = self._sent = None
        self._stop_timer()

    def _message(self) -> bytes | None:
        self._stop_timer()
        sent, tables, self._sent = self._sent, self._latest, self._latest
        if tables is None or tables == sent:
            return None
        if self._changes and sent is not None:
            new = b",".join(text for id, text in tables.items() if sent.get(id) != text)
            gone = to_json([id for id in sent if id not in tables])
            return b'{"type":"lobby_changes","games":[%b],"gone":%b}' % (new, gone)
        whole = b'{"type":"lobby","games":[%b]}' % b",".join(tables.values())
        if not self._changes:
            self._quiet_until = time.monotonic() + len(whole) / LOBBY_BYTES_A_SECOND
        return whole

    def _stop_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None


class LiveLobby:
    def __init__(self, lobby: Lobby, tasks: Tasks) -> None:
        self._lobby, self._tasks = lobby, tasks
        self._watches: set[LobbyWatch] = set()
        self._stale = self._reading = False
        self._tables: Tables | None = None
        """Kept only while anyone watches."""

    def watch(self, announce: Announce, *, changes: bool) -> LobbyWatch:
        self._watches.add(watch := LobbyWatch(announce, changes=changes))
        if self._tables is None:
            self.may_have_changed()
        else:
            watch.show(self._tables)
        return watch

    def unwatch(self, watch: LobbyWatch) -> None:
        watch.close()
        self._watches.discard(watch)
        if not self._watches:
            self._tables = None

    def may_have_changed(self) -> None:
        self._stale = True
        if self._watches and not self._reading:
            self._reading = True
            self._tasks.spawn(self._read())

    async def _read(self) -> None:
        try:
            while self._stale and self._watches:
                self._stale = False
                page = await self._lobby.page(Search(MAX_PAGE, status="waiting"))
                tables = {game.id: to_json(game) for game in page.items}
                if self._watches and tables != self._tables:
                    self._tables = tables
                    for watch in self._watches:
                        watch.show(tables)
                await asyncio.sleep(_PAUSE_SECONDS)
        finally:
            self._reading = False
