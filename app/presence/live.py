"""Telling sockets who is at the tables that they ask about."""

from collections.abc import Callable
from dataclasses import dataclass, field

from app.games.game import Game
from app.games.live.feed import Announce
from app.games.live.player_sockets import in_chunks
from app.games.loader import GameLoader
from app.presence.service import PresenceService
from boardroom.wire.messages import PresenceMessage
from boardroom.wire.presence import Presence
from boardroom.wire.problems import Refusal
from engine import to_json

POLL_SECONDS = 2


@dataclass(slots=True, eq=False)
class PresenceWatch:
    """One socket's interest in one table."""

    game_id: str
    viewer: str | None
    invite: str | None = field(repr=False)
    announce: Announce
    latest: Presence | None = None
    """None once the watch has ended."""
    sent: Presence | None = None

    def offer(self, presence: Presence) -> None:
        self.latest = presence
        if presence != self.sent:
            self.announce(self._message)

    def _message(self) -> bytes | None:
        if self.latest is None or self.latest == self.sent:
            return None
        self.sent = self.latest
        return to_json(PresenceMessage(self.game_id, self.sent.seats))


class LivePresence:
    """It polls, because a player goes offline when time passes, and that sends no notice."""

    def __init__(self, online: PresenceService, loader: GameLoader) -> None:
        self._online, self._loader = online, loader
        self._watches: dict[str, set[PresenceWatch]] = {}
        self._settled: dict[str, Game] = {}
        """The watched games that no longer wait, and so keep their seats and their viewers."""

    async def first_look(self, watch: PresenceWatch) -> Presence:
        """Refuses a viewer who may not see the game."""
        return await self._online.at_table(watch.game_id, watch.viewer, watch.invite)

    def watch(self, watch: PresenceWatch, first: Presence) -> None:
        self._watches.setdefault(watch.game_id, set()).add(watch)
        watch.offer(first)

    def unwatch(self, watch: PresenceWatch) -> None:
        watch.latest = None
        others = self._watches.get(watch.game_id, set())
        others.discard(watch)
        if not others:
            self._watches.pop(watch.game_id, None)
            self._settled.pop(watch.game_id, None)

    async def poll(self) -> None:
        for ids in in_chunks(self._watches):
            # A watch that starts meanwhile has had a later look than this one.
            watches = {id: list(self._watches.get(id, ())) for id in ids}
            games = [self._settled[id] for id in ids if id in self._settled]
            games += await self._loader.load_all([id for id in ids if id not in self._settled])
            for game, presence in zip(games, await self._online.at_tables(games), strict=True):
                if game.status != "waiting" and game.id in self._watches:
                    self._settled[game.id] = game
                for watch in watches[game.id]:
                    if not game.visible_to(watch.viewer, watch.invite):
                        self.unwatch(watch)
                    elif watch.latest is not None:
                        watch.offer(presence)


class PresenceWatches:
    """The tables whose presence one socket follows."""

    def __init__(
        self, live: LivePresence, player: str | None, announce: Announce, most: float
    ) -> None:
        self._live, self._player, self._announce, self._most = live, player, announce, most
        self._tables: dict[str, PresenceWatch] = {}

    async def watch(
        self, game_id: str, invite: str | None, acknowledge: Callable[[], None]
    ) -> None:
        """Start or restart following a table. A refusal leaves the old watch as it was."""
        if game_id not in self._tables and len(self._tables) >= self._most:
            detail = f"one socket follows the presence of at most {self._most} games; unwatch one"
            raise Refusal("too_many_watches", detail)
        watch = PresenceWatch(game_id, self._player, invite, self._announce)
        first = await self._live.first_look(watch)
        self.unwatch(game_id)
        self._tables[game_id] = watch
        acknowledge()
        self._live.watch(watch, first)

    def unwatch(self, game_id: str) -> None:
        if watch := self._tables.pop(game_id, None):
            self._live.unwatch(watch)

    def close(self) -> None:
        for game_id in list(self._tables):
            self.unwatch(game_id)
