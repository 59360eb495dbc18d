"""One process of the server, with its parts wired together."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from app.db.database import Database, Unavailable
from app.db.listener import listen
from app.db.notices import Notice
from app.db.url import Postgres, parse_address
from app.games.background.house_bots import HouseBots
from app.games.background.search_pool import SearchPool
from app.games.background.timekeeper import TICK_SECONDS, Timekeeper
from app.games.commands.deadlines import Patience
from app.games.history import History
from app.games.live.feed import Feed
from app.games.live.hub import Hub
from app.games.live.subscriptions import Subscriptions
from app.games.live.visitors import RECHECK_SECONDS, Visitors
from app.games.loader import GameLoader
from app.games.lobby import Lobby
from app.games.pipeline import Pipeline
from app.games.service import GameService
from app.games.store.queries import GameStore
from app.games.store.timers import TimerStore
from app.games.store.writer import Writer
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
        self._search_pool = SearchPool(settings.shark_workers, settings.shark_seconds)
        patience = Patience(
            waiting=millis(settings.waiting_expiry_seconds),
            abandoned=millis(settings.abandoned_expiry_seconds),
            bot=millis(_BOT_PATIENCE_SECONDS),
            searching_bot=millis(_BOT_PATIENCE_SECONDS + self._search_pool.longest),
        )
        loader = self.loader = GameLoader(
            store, self.profiles, self._validity, settings.cached_games
        )
        hub = self.hub = Hub(loader, self._chores)
        writer = Writer(self.database, self._changes)
        pipeline = self.pipeline = Pipeline(
            loader, writer, hub, self._changes, patience, self.limits.open_games
        )
        self.tables = GameService(
            pipeline, loader, store, self.limits, settings.matchmaking_move_seconds
        )
        self.history = History(loader, hub, store)
        self.lobby = Lobby(loader, store, self._chores)
        self.presence = Visitors(hub, store, self.tokens, self._chores)
        self._house = HouseBots(pipeline, self._search_pool, self._chores)
        timers = TimerStore(self.database)
        self.timekeeper = Timekeeper(timers, store, loader, pipeline, self._house, patience)

    def following(self, player: str | None, wake: Callable[[Feed], None]) -> Subscriptions:
        return Subscriptions(player, wake, self.hub, self.loader, self._store, self.limits.watches)

    async def start(self) -> None:
        self.pipeline.on_notice = self._hear
        self.pipeline.on_bots_turn = self._house.take_turn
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
        self._search_pool.close()
        await self._changes.wait(1)
        await self.database.close()

    def _hear(self, notice: Notice) -> None:
        for game_id, seq in notice.games:
            self.hub.hear(game_id, seq)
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
