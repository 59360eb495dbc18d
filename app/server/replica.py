"""One process of the server. This is the one place in which its parts are put together."""

import asyncio
from contextlib import suppress
from functools import partial

from app.archive.pruner import Pruner
from app.archive.store.pruning import PruneStore
from app.db.database import Database
from app.db.expiry import SWEEP_SECONDS, delete_expired
from app.db.listener import listen
from app.db.notices import Notices
from app.db.url import parse_address
from app.games.background.house_bots import HouseBots
from app.games.background.search_pool import SearchPool
from app.games.background.timekeeper import TICK_SECONDS, Timekeeper
from app.games.commands.deadlines import Patience
from app.games.commands.outages import KnownOutages
from app.games.history import History
from app.games.live.hub import Hub
from app.games.live.subscriptions import Subscriptions
from app.games.live.visitors import RECHECK_SECONDS, Visitors
from app.games.live_lobby import LiveLobby
from app.games.loader import GameLoader
from app.games.lobby import Lobby
from app.games.matchmaking import Matchmaking
from app.games.pipeline import Pipeline
from app.games.rating_history import RatingChanges
from app.games.service import GameService
from app.games.store.matches import MatchStore
from app.games.store.past import Past
from app.games.store.queries import GameStore
from app.games.store.ratings import RatingStore
from app.games.store.rows import GAME_CHANGED, LOBBY_CHANGED, SEAT_TAKEN, TURN_GOES_ON, Quotas
from app.games.store.timers import TimerStore
from app.games.store.writer import Writer
from app.pictures.service import Pictures
from app.players.cache_validity import CacheValidity
from app.players.profiles import Profiles
from app.players.store import PLAYER_CHANGED, PlayerStore
from app.players.store.keys import KEY_REVOKED
from app.players.tokens import Tokens
from app.players.visits import SAVE_SECONDS, Visits
from app.presence.store import PresenceStore
from app.presence.tracker import Tracker
from app.runtime.admission import Admission
from app.runtime.clock import millis, now
from app.runtime.limits import Limits
from app.runtime.tasks import Tasks
from app.server.attendance import Attendance
from app.server.core import Core
from app.server.front_door import FrontDoor
from app.server.health import Monitor
from app.server.jobs import Jobs
from app.server.site import Site
from app.settings import Settings
from app.socket.session import SocketServices
from boardroom.wire.problems import Refusal

_BOT_PATIENCE_SECONDS = 1.5


class Replica:
    """Making one opens no connection. An operator's command uses its parts without starting it."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        limits, notices = Limits(enabled=settings.rate_limits), Notices()
        database = self.database = Database(
            parse_address(settings.database_url, settings.database_direct_url), settings.pool_size
        )
        admission = Admission(2 * settings.pool_size)
        self._notices = notices
        self._changes = Tasks()
        """Work that should be finished before the process ends."""
        self._chores = Tasks()
        """Work that can be dropped at any moment."""

        # Players
        players, self._validity = PlayerStore(database), CacheValidity()
        self._visits, profiles = Visits(players), Profiles(players)
        tokens = Tokens(players, self._validity, self._visits)
        presence = Tracker(PresenceStore(database))

        # Games
        self._search_pool = SearchPool(settings.shark_workers, settings.shark_seconds)
        patience = _patience(settings, self._search_pool)
        store, writer = GameStore(database), Writer(database, self._changes)
        past, outages = Past(database), KnownOutages()
        loader = GameLoader(
            store, past, profiles, self._validity, outages, settings.cached_games, self._changes
        )
        hub = Hub(loader, self._chores)
        pipeline = self._pipeline = Pipeline(
            loader, writer, hub, notices, self._changes, patience, _quotas(limits)
        )
        games = GameService(pipeline, loader, store, past, profiles, limits, outages)
        ratings = RatingChanges(RatingStore(database), loader, profiles)
        matchmaking = Matchmaking(
            pipeline, loader, MatchStore(database), limits, settings.matchmaking_move_seconds
        )
        history = self._history = History(loader, hub, past, tokens, presence)
        lobby = Lobby(loader, store)
        live_lobby = self._lobby = LiveLobby(lobby, self._chores)
        visitors = self._visitors = Visitors(hub, store, tokens, self._chores)
        self._house = HouseBots(pipeline, self._search_pool, limits.house_moves, self._chores)
        self._timekeeper = Timekeeper(
            TimerStore(database), writer, pipeline, self._house, patience, outages
        )

        core = Core(
            settings,
            database,
            notices,
            limits,
            admission,
            self._chores,
            players,
            profiles,
            tokens,
            games,
            loader,
            past,
            lobby,
            history,
            self._search_pool,
            presence,
        )
        self.site = Site(core)
        self.jobs = Jobs(core)
        self._attendance = Attendance(core, self.site)
        self.archiver = self.jobs.archiver
        self.pruner = Pruner(PruneStore(database))
        self.monitor = Monitor(database, self._timekeeper, settings.metrics_token)

        notices.subscribe(PLAYER_CHANGED, self._validity.player_changed)
        notices.subscribe(PLAYER_CHANGED, visitors.player_changed)
        notices.subscribe(KEY_REVOKED, self._doubt_every_player)
        notices.subscribe(GAME_CHANGED, lambda game_id, seq: hub.hear(game_id, int(seq)))
        notices.subscribe(TURN_GOES_ON, lambda game_id, seq: hub.hear_soon(game_id, int(seq)))
        notices.subscribe(SEAT_TAKEN, visitors.seated)
        notices.subscribe(LOBBY_CHANGED, live_lobby.may_have_changed)

        self.services = (
            *(profiles, games, matchmaking, history, lobby, ratings),
            *(Pictures(admission), self.monitor),
            *(*self.site.services, *self.jobs.services, *self._attendance.services),
        )
        """What a route may ask for, by its type."""
        subscribe = partial(Subscriptions, hub, loader, store, limits.watches)
        self.socket_services = SocketServices(
            self.site.auth,
            tokens,
            limits,
            games,
            live_lobby,
            hub,
            visitors,
            subscribe,
            admission,
            self._attendance.sockets,
        )
        self.front_door = partial(
            FrontDoor, admission=admission, tokens=tokens, limits=limits, database=database
        )

    async def start(self) -> None:
        self._pipeline.on_bots_turn = self._house.take_turn
        self.database.keep_to_the_primary()
        if self.database.is_postgres:
            self._chores.spawn(listen(self.database, self._notices, self._doubt_every_player))
        # Clocks that an outage has run down are put right before anyone can see them.
        with suppress(Refusal, TimeoutError):
            await asyncio.wait_for(self._timekeeper.tick(), 2)
        self._chores.repeat(self._timekeeper.tick, TICK_SECONDS)
        self._chores.repeat(self._recheck, RECHECK_SECONDS)
        self._chores.repeat(self._visits.save, SAVE_SECONDS)
        self._chores.repeat(lambda: delete_expired(self.database, now()), SWEEP_SECONDS)
        self.jobs.start()
        self._attendance.start()
        self._chores.repeat(self.database.tidy, 1)
        self._chores.repeat(self.monitor.update_figures, 1)

    def wind_down(self) -> None:
        """Start no more house bots' moves, and answer the long polls now."""
        self._house.close()
        self._history.end_long_polls()

    async def stop(self) -> None:
        self._chores.cancel()
        self._timekeeper.stop()
        self._search_pool.close()
        await self.jobs.stop()
        await self._attendance.stop()
        await self._changes.wait(1)
        await self.database.close()

    def _doubt_every_player(self) -> None:
        """After a key is revoked, and after a gap in which notices may have been missed."""
        self._validity.anyone_may_have_changed()
        self._chores.spawn(self._recheck())

    async def _recheck(self) -> None:
        self._lobby.may_have_changed()
        await self._visitors.recheck()
        await self._attendance.recheck()


def _quotas(limits: Limits) -> Quotas:
    return Quotas(limits.open_games, limits.unanswered_invitations, limits.unanswered_by_one_player)


def _patience(settings: Settings, search_pool: SearchPool) -> Patience:
    return Patience(
        waiting=millis(settings.waiting_expiry_seconds),
        abandoned=millis(settings.abandoned_expiry_seconds),
        bot=millis(_BOT_PATIENCE_SECONDS),
        searching_bot=millis(_BOT_PATIENCE_SECONDS + search_pool.longest),
        over=millis(settings.archive_after_seconds),
    )
