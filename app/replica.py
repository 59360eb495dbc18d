"""One process of the server, with its parts wired together."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from app.db.database import Database, Unavailable
from app.db.listener import listen
from app.db.notices import Notice
from app.db.url import Postgres, parse_address
from app.games.deadlines import Patience
from app.games.feeds import Feed
from app.games.following import Following
from app.games.history import History
from app.games.house import House
from app.games.lobby import Lobby
from app.games.news import News
from app.games.path import Path
from app.games.presence import RECHECK_SECONDS, Presence
from app.games.searchers import Searchers
from app.games.shelf import Shelf
from app.games.store.queries import GameStore
from app.games.store.timers import TimerStore
from app.games.store.writer import Writer
from app.games.tables import Tables
from app.games.timekeeper import TICK_SECONDS, Timekeeper
from app.players.accounts import Accounts
from app.players.cache_validity import CacheValidity
from app.players.profiles import Profiles
from app.players.store import PlayerStore
from app.players.tokens import Tokens
from app.runtime.clock import millis
from app.runtime.limits import Limits
from app.runtime.tasks import Tasks
from app.settings import Settings

_BOT_PATIENCE_SECONDS = 1.5


class Replica:
    """Making one touches nothing. An operator's command uses its parts without starting it."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.limits = Limits(enabled=settings.rate_limits)
        self.database = Database(parse_address(settings.database_url), settings.pool_size)
        self._changes = Tasks()
        """Work that should be finished before the process ends."""
        self._chores = Tasks()
        """Work that can be dropped at any moment."""

        player_store, self._validity = PlayerStore(self.database), CacheValidity()
        self.tokens = Tokens(player_store, self._validity)
        self.profiles = Profiles(player_store)
        self.accounts = Accounts(player_store, self.limits, self._player_changed)

        store = self._store = GameStore(self.database)
        self._searchers = Searchers(settings.shark_workers, settings.shark_seconds)
        patience = Patience(
            waiting=millis(settings.waiting_expiry_seconds),
            abandoned=millis(settings.abandoned_expiry_seconds),
            bot=millis(_BOT_PATIENCE_SECONDS),
            searching_bot=millis(_BOT_PATIENCE_SECONDS + self._searchers.longest),
        )
        shelf = self.shelf = Shelf(store, self.profiles, self._validity, settings.cached_games)
        news = self.news = News(shelf, self._chores)
        writer = Writer(self.database, self._changes)
        path = self.path = Path(
            shelf, writer, news, self._changes, patience, self.limits.open_games
        )
        self.tables = Tables(path, shelf, store, self.limits, settings.matchmaking_move_seconds)
        self.history = History(shelf, news, store)
        self.lobby = Lobby(shelf, store, self._chores)
        self.presence = Presence(news, store, self.tokens, self._chores)
        self._house = House(path, self._searchers, self._chores)
        timers = TimerStore(self.database)
        self.timekeeper = Timekeeper(timers, store, shelf, path, self._house, patience)

    def following(self, player: str | None, wake: Callable[[Feed], None]) -> Following:
        return Following(player, wake, self.news, self.shelf, self._store, self.limits.watches)

    async def start(self) -> None:
        self.path.on_notice = self._hear
        self.path.on_bots_turn = self._house.take_turn
        if isinstance(address := self.database.address, Postgres):
            self._chores.spawn(listen(address, self.database.origin, self._hear, self._reconnected))
        # Clocks that an outage has run down are put right before anyone can see them.
        with suppress(Unavailable, TimeoutError):
            await asyncio.wait_for(self.timekeeper.tick(), 5)
        self._chores.repeat(self.timekeeper.tick, TICK_SECONDS)
        self._chores.repeat(self._recheck, RECHECK_SECONDS)

    def wind_down(self) -> None:
        """Start nothing new, and let go of those who only wait."""
        self._house.close()
        self.history.end_long_polls()

    async def stop(self) -> None:
        self._chores.cancel()
        self.timekeeper.waking.cancel()
        self._searchers.close()
        await self._changes.wait(1)
        await self.database.close()

    def _hear(self, notice: Notice) -> None:
        for game_id, seq in notice.games:
            self.news.hear(game_id, seq)
        for game_id, player in notice.seated:
            self.presence.seated(game_id, player)
        for player in notice.players:
            self._player_changed(player)
        if notice.lobby:
            self.lobby.may_have_changed()

    def _player_changed(self, player: str) -> None:
        self._validity.player_changed(player)
        self.presence.player_changed(player)

    def _reconnected(self) -> None:
        self._validity.anyone_may_have_changed()
        self._chores.spawn(self._recheck())

    async def _recheck(self) -> None:
        self.lobby.may_have_changed()
        await self.presence.recheck()
