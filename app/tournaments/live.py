"""Telling entrants' sockets that a round has begun, or that their tournament is over."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from app.games.live.feed import Announce
from app.runtime.tasks import Tasks
from app.tournaments.store.queries import TournamentStore
from boardroom.wire.messages import TournamentMessage
from engine import to_json


class LiveTournaments:
    """The message is a hint, and is not sent again. A round's games arrive by themselves, as any
    game does in which the player sits."""

    def __init__(self, store: TournamentStore, tasks: Tasks) -> None:
        self._store, self._tasks = store, tasks
        self._sockets: dict[str, list[Announce]] = {}

    @contextmanager
    def telling(self, player: str, announce: Announce) -> Iterator[None]:
        (theirs := self._sockets.setdefault(player, [])).append(announce)
        try:
            yield
        finally:
            theirs.remove(announce)
            if not theirs:
                del self._sockets[player]

    def hear(self, id: str) -> None:
        if self._sockets:
            self._tasks.spawn(self._tell(id))

    async def _tell(self, id: str) -> None:
        for player, status, round, part in await self._store.news(id):
            for announce in self._sockets.get(player, ()):
                announce(partial(to_json, TournamentMessage(id, status, round, part)))
