"""Passing each game's updates to its feeds in this process, wherever they were committed."""

import logging
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field

from app.games.game import Game
from app.games.live.feed import Feed
from app.games.loader import GameLoader
from app.games.output.update import Update
from app.games.store.queries import GameStore
from app.players.profiles import Person
from app.runtime import metrics
from app.runtime.batcher import Batcher
from app.runtime.tasks import Tasks, log_fault

log = logging.getLogger(__name__)

_GAMES_IN_A_READ = 128


@dataclass(slots=True)
class _Audience:
    """The feeds of one game."""

    game_id: str
    feeds: dict[Feed, None] = field(default_factory=dict)
    seq: int | None = None
    """The last event passed on; None until a first feed has loaded the game."""
    heard: int = 0
    """The last event known to exist."""
    catching_up: bool = False
    is_over: bool = False
    people: Mapping[str, Person] = field(default_factory=dict)
    """As they were last shown."""

    def reach(self, game: Game) -> None:
        self.seq, self.is_over, self.people = game.seq, not game.is_open, game.people


class Hub:
    """Reads each update once, however many feeds there are."""

    def __init__(self, loader: GameLoader, tasks: Tasks) -> None:
        self._loader, self._tasks = loader, tasks
        self._audiences: dict[str, _Audience] = {}
        self._behind = Batcher(self._catch_up, _GAMES_IN_A_READ, tasks)

    @property
    def followed(self) -> Collection[str]:
        return self._audiences.keys()

    def follow(self, game_id: str, wake: Callable[[Feed], None]) -> Feed:
        """A feed, for the caller to `open` once it has loaded the game, and to `unfollow`."""
        feed = Feed(game_id, self._loader, self._tasks, wake)
        self._audiences.setdefault(game_id, _Audience(game_id)).feeds[feed] = None
        metrics.games_followed.set(len(self._audiences))
        return feed

    def open(self, feed: Feed, game: Game, after: int) -> None:
        audience = self._audiences.get(game.id)
        if audience and feed in audience.feeds:
            if audience.seq is None:
                audience.reach(game)
            feed.open(game, after, audience.seq or 0)
            self.hear(game.id, game.seq)

    def unfollow(self, feed: Feed) -> None:
        feed.close()
        if audience := self._audiences.get(feed.game_id):
            audience.feeds.pop(feed, None)
            if not audience.feeds:
                del self._audiences[feed.game_id]
                metrics.games_followed.set(len(self._audiences))

    def publish(self, update: Update) -> None:
        """Pass on a committed update. If an earlier one is missing, both come from the database."""
        if (audience := self._audiences.get(update.game.id)) is None:
            return
        if audience.seq is not None and update.after <= audience.seq < update.game.seq:
            update = update.since(audience.seq)
            audience.reach(update.game)
            for feed in audience.feeds:
                feed.offer(update)
        else:
            self.hear(update.game.id, update.game.seq)

    def hear(self, game_id: str, seq: int) -> None:
        """Learn that a game has reached `seq`, perhaps on another replica."""
        if (audience := self._audiences.get(game_id)) is None:
            self._loader.drop(game_id, unless_at=seq)
            return
        audience.heard = max(audience.heard, seq)
        if audience.seq is not None and audience.seq < audience.heard and not audience.catching_up:
            audience.catching_up = True
            self._behind.add(audience)

    async def recheck(self, ids: list[str], store: GameStore) -> None:
        """Compare games with their `seq` in the database, in case a notice was missed."""
        passed_on = {id: each.seq or 0 for id in ids if (each := self._audiences.get(id))}
        stored = {row.id: row.seq for row in await store.versions(ids)}
        for game_id, seq in passed_on.items():
            audience = self._audiences.get(game_id)
            if game_id not in stored and (audience is None or audience.is_over):
                self._loader.drop(game_id)  # It was pruned, and has nothing more to tell.
            elif stored.get(game_id, 0) < seq:
                facts = {"game": game_id}
                log.warning("the database has lost a game's last events", extra={"facts": facts})
                self._start_over(game_id)
            elif game_id in stored:
                self.hear(game_id, stored[game_id])

    async def player_changed(self, player: str) -> None:
        """Show a game again, with no events, if someone in it no longer has the same name."""
        theirs = [id for id, audience in self._audiences.items() if player in audience.people]
        for game in await self._loader.load_all(theirs):
            if (audience := self._audiences.get(game.id)) and audience.people != game.people:
                audience.people, update = game.people, Update(game)
                for feed in audience.feeds:
                    feed.repeat(update)

    def _start_over(self, game_id: str) -> None:
        """The database has less of a game than its viewers, as after failing over to a standby
        that was behind. Their streams cannot go on."""
        self._loader.drop(game_id)
        if audience := self._audiences.pop(game_id, None):
            for feed in audience.feeds:
                feed.void()

    async def _catch_up(self, audiences: list[_Audience]) -> None:
        """Read all these games' news in one query. Any game that it misses is then read alone."""
        try:
            news = await self._loader.news({each.game_id: each.seq or 0 for each in audiences})
        except Exception as error:
            log_fault(error)
            news = {}
        for audience in audiences:
            if update := news.get(audience.game_id):
                audience.catching_up = False
                self.publish(update)
                self.hear(audience.game_id, update.game.seq)  # More may have been heard of since.
            else:
                self._tasks.spawn(self._catch_up_alone(audience))

    async def _catch_up_alone(self, audience: _Audience) -> None:
        """Read one game's news. If that fails, the next recheck tries again."""
        try:
            while audience.feeds and audience.seq is not None and audience.seq < audience.heard:
                update = await self._loader.updates_after(audience.game_id, audience.seq)
                if update is None:
                    return
                self.publish(update)
        finally:
            audience.catching_up = False
