"""The games that one socket follows: those its player sits in, and those it asks to watch."""

from collections.abc import Callable
from typing import NamedTuple

from app.db.database import Unavailable
from app.games.game import Game
from app.games.live.feed import Feed, TurnFilter
from app.games.live.hub import Hub
from app.games.loader import GameLoader
from app.games.output.update import Update
from app.games.store.queries import GameStore
from boardroom.wire.problems import Refusal

ENDED_GAMES_KEPT = 50
"""A game that is over is still followed, for its chat and rematch, until so many more end."""


class _Subscription(NamedTuple):
    feed: Feed
    asked_for: bool = False
    invite: str | None = None


class Subscriptions:
    def __init__(
        self,
        hub: Hub,
        loader: GameLoader,
        store: GameStore,
        most: float,
        player: str | None,
        wake: Callable[[Feed], None],
        only_turns: bool,
    ) -> None:
        self.player, self.only_turns = player, only_turns
        self._wake, self._most = wake, most
        self._hub, self._loader, self._store = hub, loader, store
        self._games: dict[str, _Subscription] = {}
        self._ended: dict[str, None] = {}
        self._unwatched: set[str] = set()
        self._dropped_at: dict[str, int] = {}
        self._closed = False

    def feed(self, game_id: str) -> Feed | None:
        followed = self._games.get(game_id)
        return followed.feed if followed else None

    async def start(self, greet: Callable[[tuple[str, ...]], None]) -> None:
        """Follow the player's unfinished games. `greet` gets their ids, before any update."""
        seats = await self._store.open_seats([self.player]) if self.player else ()
        feeds = {seat.game_id: self._follow(seat.game_id) for seat in seats}
        games = sorted(await self._loader.load_all(feeds), key=lambda game: game.id)
        for damaged in feeds.keys() - {game.id for game in games}:
            self._drop(feeds[damaged])
        games = [game for game in games if self._keeps(game)]
        greet(tuple(game.id for game in games))
        for game in games:
            self._open(feeds[game.id], game, game.seq)

    def lacks(self, game_id: str) -> bool:
        return not (self._closed or game_id in self._games or game_id in self._unwatched)

    async def take_seat(self, game_id: str, *, just_now: bool) -> None:
        """Follow a game that the player has sat down in, from the first event not yet sent."""
        if just_now:
            self._unwatched.discard(game_id)
        if not self.lacks(game_id):
            return
        feed = self._follow(game_id)
        try:
            game = await self._loader.load_with_others(game_id)
        except BaseException:
            self._drop(feed)
            raise
        if self.feed(game_id) is feed and self._keeps(game):
            self._open(feed, game, self._dropped_at.pop(game_id, 0))

    async def watch(
        self, game_id: str, after: int, invite: str | None, acknowledge: Callable[[], None]
    ) -> int:
        """Start or restart a stream, and say how many events it is behind.

        A refusal leaves the old stream as it was.
        """
        if game_id not in self._games and len(self._games) - len(self._ended) >= self._most:
            detail = f"one socket follows at most {self._most} unfinished games; unwatch one"
            raise Refusal("too_many_watches", detail)
        feed = self._hub.follow(game_id, self._wake)
        try:
            game = await self._loader.load_visible(game_id, self.player, invite)
            if after > game.seq:
                raise Refusal.invalid("after", f"must be at most {game.seq}, the game's last event")
        except BaseException:
            self._hub.unfollow(feed)
            raise
        if old := self.feed(game_id):
            self._drop(old)
        self._unwatched.discard(game_id)
        self._games[game_id] = _Subscription(feed, True, invite)
        acknowledge()
        self._open(feed, game, after)
        return game.seq - after

    def unwatch(self, game_id: str) -> None:
        if feed := self.feed(game_id):
            self._drop(feed)
            self._unwatched.add(game_id)

    def forget_unwatched(self, *, but: set[str]) -> None:
        """An `unwatch` need be remembered only while the player sits in that game."""
        self._unwatched &= but

    def take(self, feed: Feed) -> list[Update]:
        """A feed's next updates. The one in which the player loses sight of a game is the last."""
        if feed.is_void:
            raise Unavailable("the database has lost a game's last events; reconnect")
        updates = feed.take()
        if not updates or (game := updates[-1].game).seq < feed.opened_at:
            return updates  # This is still the past, which cannot show who may see the game now.
        if self._keeps(game) and not game.is_open:
            self._ended[game.id] = None
            if len(self._ended) > ENDED_GAMES_KEPT:
                self._drop(self._games[next(iter(self._ended))].feed)
        return updates

    def close(self) -> None:
        self._closed, self._wake = True, lambda _: None
        for followed in list(self._games.values()):
            self._drop(followed.feed)

    def _keeps(self, game: Game) -> bool:
        """Whether the player may go on following a game. If not, it is dropped."""
        feed, asked_for, invite = self._games[game.id]
        if game.is_member(self.player) or (asked_for and game.visible_to(self.player, invite)):
            return True
        self._drop(feed)
        return False

    def _open(self, feed: Feed, game: Game, after: int) -> None:
        if self.only_turns and self.player:
            feed.turns = TurnFilter(self.player, game)
        self._hub.open(feed, game, after)

    def _follow(self, game_id: str) -> Feed:
        feed = self._hub.follow(game_id, self._wake)
        self._games[game_id] = _Subscription(feed)
        return feed

    def _drop(self, feed: Feed) -> None:
        self._hub.unfollow(feed)
        if self.feed(feed.game_id) is feed:
            del self._games[feed.game_id]
            self._ended.pop(feed.game_id, None)
            if feed.seq:
                self._dropped_at[feed.game_id] = feed.seq
            if len(self._dropped_at) > ENDED_GAMES_KEPT:
                del self._dropped_at[next(iter(self._dropped_at))]
