"""One process of the server. This is the one place in which the features are put together."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

from app.analysis import routes as analysis_routes
from app.analysis.analyst import Analyst
from app.analysis.service import Analyses
from app.analysis.store import ANALYSE, AnalysisStore
from app.archive.archiver import Archiver
from app.archive.pruner import Pruner
from app.archive.store.archives import ArchiveStore
from app.archive.store.pruning import PruneStore
from app.db import expiry
from app.db.database import Database
from app.db.listener import listen
from app.db.notices import Notices
from app.db.url import parse_address
from app.games.background.house_bots import HouseBots
from app.games.background.search_pool import SearchPool
from app.games.background.timekeeper import TICK_SECONDS, Timekeeper
from app.games.commands.deadlines import IdleLimits
from app.games.commands.outages import KnownOutages
from app.games.history import History
from app.games.live.hub import Hub
from app.games.live.invitations import LiveInvitations
from app.games.live.player_sockets import RECHECK_SECONDS, PlayerSockets
from app.games.live.subscriptions import Subscriptions
from app.games.live_lobby import LiveLobby
from app.games.loader import GameLoader
from app.games.lobby import Lobby
from app.games.matchmaking import Matchmaking
from app.games.output.update import GameTags
from app.games.pipeline import Pipeline
from app.games.rating_history import RatingChanges
from app.games.routes import catalogue, lobby, play, ratings, slow, table
from app.games.service import GameService
from app.games.standing_orders import StandingOrders
from app.games.store.changes import ChangeStore
from app.games.store.matches import MatchStore
from app.games.store.queries import GameStore
from app.games.store.ratings import RatingStore
from app.games.store.rows import (
    ARCHIVE,
    COUNT_GAME,
    FREE_RATED_SEATS,
    GAME_CHANGED,
    INVITATIONS_CHANGED,
    LOBBY_CHANGED,
    SEAT_TAKEN,
    Quotas,
)
from app.games.store.timers import TimerStore
from app.games.store.writer import Writer
from app.games.tournament_games import TournamentGames
from app.jobs import runner
from app.jobs.runner import OneAtATime, Runner, Worker
from app.jobs.store import JobStore
from app.mail import routes as mail_routes
from app.mail.account_mail import AccountMailer
from app.mail.game_mail import GameMailer
from app.mail.letters import Letters
from app.mail.outbox import Outbox
from app.mail.service import MailService
from app.mail.settings import mail_settings
from app.mail.smtp import Smtp
from app.mail.store import MailStore
from app.moderation.backends import Backends
from app.moderation.directory import Directory
from app.moderation.exports import Exports
from app.moderation.games import GameModeration
from app.moderation.log import AdminLog
from app.moderation.players import PlayerModeration
from app.moderation.reports import Reports
from app.moderation.routes import conduct, own
from app.moderation.routes import players as admin_players
from app.moderation.store.log import LogStore
from app.moderation.store.people import PeopleStore
from app.moderation.store.refunds import RefundStore
from app.moderation.store.reports import ReportStore
from app.pictures import routes as picture_routes
from app.pictures.service import Pictures
from app.players import routes as player_routes
from app.players import visits
from app.players.accounts import Accounts
from app.players.auth import Auth
from app.players.blocks import Blocking
from app.players.cache_validity import CacheValidity
from app.players.keys import ServiceKeys
from app.players.passwords import Passwords
from app.players.profiles import Profiles
from app.players.site_policy import SitePolicy
from app.players.store import PLAYER_CHANGED, PlayerStore
from app.players.store.blocks import BlockStore
from app.players.store.keys import KEY_REVOKED, KeyStore
from app.players.store.mail import ACCOUNT_MAIL, GAME_MAIL
from app.players.tokens import Tokens
from app.presence import absences, live, tracker
from app.presence import routes as presence_routes
from app.presence.service import PresenceService
from app.presence.store import PresenceStore
from app.runtime.admission import Admission
from app.runtime.clock import DAY, millis, now
from app.runtime.limits import Limits
from app.runtime.tasks import Tasks
from app.server import health
from app.settings import Settings
from app.socket.session import SocketServices
from app.tournaments import routes as tournament_routes
from app.tournaments.director import Director
from app.tournaments.jobs import Counting, Waking
from app.tournaments.live import LiveTournaments
from app.tournaments.reader import TournamentReader
from app.tournaments.service import TournamentService
from app.tournaments.store.changes import TOURNAMENT_NEWS, WAKE, TournamentWriter, on_departure
from app.tournaments.store.queries import TournamentStore
from app.webhooks import attempt_log
from app.webhooks import routes as webhook_routes
from app.webhooks.courier import Courier
from app.webhooks.sender import Sender
from app.webhooks.service import WebhookService
from app.webhooks.store import DELIVER, WebhookStore, disable_webhooks_of
from boardroom.wire.problems import Refusal

ROUTES = tuple(
    module.routes
    for module in (
        *(
            player_routes,
            mail_routes,
            own,
            catalogue,
            lobby,
            play,
            table,
            slow,
            ratings,
            picture_routes,
        ),
        *(presence_routes, tournament_routes, admin_players, conduct, webhook_routes),
        *(analysis_routes, health),
    )
)
"""In the order in which the API's docs list them."""

_SECONDS_FOR_A_HOUSE_BOT = 1.5
_SECONDS_FOR_A_LAST_SAVE = 0.5
_SECONDS_FOR_MAIL_IN_HAND = 3


class Replica:
    """Making one opens no connection. An operator's command uses its parts without starting it."""

    def __init__(self, settings: Settings) -> None:
        self.settings, self.limits = settings, Limits(enabled=settings.rate_limits)
        address = parse_address(settings.database_url, settings.database_direct_url)
        self.database = Database(address, settings.pool_size)
        self.admission, self._notices = Admission(2 * settings.pool_size), Notices()
        self.services: list[object] = []
        """What a route may ask for, by its type."""
        self._changes = Tasks()
        """Work that should be finished before the process ends."""
        self._background = Tasks()
        """Work that can be dropped at any moment."""
        self._periodic: list[tuple[Callable[[], Awaitable[object]], float]] = []
        self._workers: dict[str, Worker] = {}

        self._add_players()
        self._add_games()
        self._add_tournaments()
        self._add_accounts()
        self._add_mail()
        self._add_moderation()
        self._add_presence()
        self._add_sockets()
        self._add_webhooks()
        self._add_finished_games()
        self._add_upkeep()

    async def start(self) -> None:
        self._pipeline.on_bots_turn = self._house.take_turn
        self._pipeline.on_orders_turn = self._orders.play_now
        self.database.keep_to_the_primary()
        if self.database.is_postgres:
            self._background.spawn(listen(self.database, self._notices, self._forget_all_players))
        # The first tick records any outage, so that no one is shown a clock that it has run down.
        with suppress(Refusal, TimeoutError):
            await asyncio.wait_for(self._timekeeper.tick(), 2)
        for work, seconds in self._periodic:
            self._background.repeat(work, seconds)

    def wind_down(self) -> None:
        """Start no more house bots' moves, and answer the long polls now."""
        self._house.close()
        self._history.end_long_polls()

    async def stop(self) -> None:
        # Any other job can be done again unnoticed, but a mail that is cut short may arrive twice.
        await self._jobs.close((ACCOUNT_MAIL, GAME_MAIL), _SECONDS_FOR_MAIL_IN_HAND)
        self._background.cancel()
        self._timekeeper.stop()
        self._search_pool.close()
        await self._sender.close()
        # Say that our sockets have closed. If this fails, they count until our lease runs out.
        with suppress(Refusal, TimeoutError):
            await asyncio.wait_for(self._tracker.save(), _SECONDS_FOR_A_LAST_SAVE)
        await self._changes.wait(1)
        await self.database.close()

    def _add_players(self) -> None:
        self._players, self._validity = PlayerStore(self.database, on_departure), CacheValidity()
        self._profiles, self._policy = (
            Profiles(self._players),
            SitePolicy(self.settings, self.limits),
        )
        self._keys = KeyStore(self.database, disable_webhooks_of)
        self._tracker = tracker.Tracker(PresenceStore(self.database))
        seen = visits.Visits(self._players)
        self.tokens = Tokens(self._players, self._validity, seen, self.settings.contact)
        self._auth = Auth(
            self.tokens, ServiceKeys(self._keys), self._policy, self.limits, self._tracker.asked
        )

        self.services += self._profiles, self._policy, self._auth
        self._notices.subscribe(PLAYER_CHANGED, self._validity.player_changed)
        self._notices.subscribe(KEY_REVOKED, self._forget_all_players)
        self._every(visits.SAVE_SECONDS, seen.save)
        self._every(5, self.tokens.lift_ended_bans)

    def _add_games(self) -> None:
        database, settings, limits = self.database, self.settings, self.limits
        self._search_pool = SearchPool(settings.shark_workers, settings.shark_seconds)
        idle_limits = _idle_limits(settings, self._search_pool)
        outages = self._outages = KnownOutages()
        store, past = self._game_store, self._past = GameStore(database), ChangeStore(database)
        loader = self._loader = GameLoader(
            store,
            past,
            self._profiles,
            self._validity,
            outages,
            idle_limits,
            settings.cached_games,
            self._changes,
        )
        hub = self._hub = Hub(loader, self._background)
        writer = Writer(database)
        pipeline = self._pipeline = Pipeline(
            loader,
            writer,
            hub,
            self._notices,
            self._changes,
            idle_limits,
            _quotas(limits),
            lambda sat_at: self._tracker.who_has_gone(sat_at, outages.up_to(now())),
        )
        self._games = GameService(pipeline, loader, store, past, self._profiles, limits, outages)
        self._orders = StandingOrders(pipeline, loader, outages, limits, self._changes)
        self._history = History(loader, hub, past, self.tokens, self._tracker.long_poll)
        self._lobby = Lobby(loader, store, lambda *asked: self._tournaments.may_see(*asked))
        self._house = HouseBots(pipeline, self._search_pool, limits.house_moves, self._background)
        self._timekeeper = Timekeeper(
            TimerStore(database), writer, pipeline, self._house, idle_limits, outages
        )

        self.services += (
            *(self._games, self._history, self._lobby, GameTags(), Pictures(self.admission)),
            self._orders,
            Matchmaking(
                pipeline, loader, MatchStore(database), limits, settings.matchmaking_move_seconds
            ),
            RatingChanges(RatingStore(database), loader, self._profiles),
        )
        self._notices.subscribe(GAME_CHANGED, lambda game_id, seq: hub.hear(game_id, int(seq)))
        self._workers[FREE_RATED_SEATS] = OneAtATime(self._games.free_rated_seats)
        self._every(TICK_SECONDS, self._timekeeper.tick)

    def _add_tournaments(self) -> None:
        store, outages = TournamentStore(self.database), self._outages
        writer = TournamentWriter(self.database, self._notices, outages)
        games = TournamentGames(self._pipeline, self._loader, self._game_store, self._profiles)
        reader = self._tournaments = TournamentReader(store, outages)
        director = Director(store, writer, games, outages, self._background)
        self._live_tournaments = LiveTournaments(store, self._background)
        self.tournament_service = TournamentService(store, writer, reader, director, self.limits)

        self.services += reader, self.tournament_service
        self._notices.subscribe(TOURNAMENT_NEWS, self._live_tournaments.hear)
        self._workers[WAKE] = Waking(director, outages)
        self._workers[COUNT_GAME] = Counting(director, self._background)

    def _add_accounts(self) -> None:
        players, games = self._players, self._games
        passwords = self._passwords = Passwords(self.admission)
        self._accounts = Accounts(
            players, passwords, self._policy, self.limits, self._notices, games.unseat
        )
        self._blocking = Blocking(BlockStore(self.database), players, games.decline_all_from)
        self.services += self._accounts, self._blocking

    def _add_mail(self) -> None:
        store, players = MailStore(self.database), self._players
        self.services.append(
            MailService(store, players, self._passwords, self._policy, self.limits, self._notices)
        )
        if (mail := mail_settings(self.settings)) is None:
            self._every(expiry.SWEEP_SECONDS, self._drop_unclaimed_mail)
            return
        letters, outbox = Letters(mail.public_url, self.settings.contact), Outbox(Smtp(mail), store)
        self._workers[ACCOUNT_MAIL] = AccountMailer(store, letters, outbox)
        self._workers[GAME_MAIL] = GameMailer(
            store, self._loader, self._past, letters, outbox, mail.turn_delay
        )

    async def _drop_unclaimed_mail(self) -> None:
        """If no replica has claimed a mail for a day, the site has stopped sending any."""
        for kind in (ACCOUNT_MAIL, GAME_MAIL):
            await JobStore(self.database).drop(kind, due_before=now() - DAY)

    def _add_moderation(self) -> None:
        loader, limits = self._loader, self.limits
        people, reports = PeopleStore(self.database), ReportStore(self.database)
        log = self.admin_log = AdminLog(LogStore(self.database))
        directory = self.directory = Directory(self._players, people)
        self.backends = Backends(self._keys, self._players)
        self.player_moderation = PlayerModeration(
            directory, self._accounts, RefundStore(self.database)
        )
        self.game_moderation = GameModeration(
            self._games, loader, self._lobby, self._history, directory, people, log
        )
        self.reports = Reports(reports, self._players, people, loader, limits)
        self.exports = Exports(
            directory,
            people,
            reports,
            self._blocking,
            self._game_store,
            loader,
            self._tournaments,
            log,
            limits,
        )
        self.services += log, directory, self.backends, self.reports, self.exports
        self.services += self.player_moderation, self.game_moderation

    def _add_presence(self) -> None:
        store, outages = PresenceStore(self.database), TimerStore(self.database).outages
        service = PresenceService(self._tracker, self._loader, store)
        self._live_presence = live.LivePresence(service, self._loader)
        absent = absences.Absences(store, self._tracker, outages, self._games.free_seat)

        self.services.append(service)
        self._every(tracker.SAVE_SECONDS, self._tracker.save)
        self._every(expiry.SWEEP_SECONDS, self._tracker.forget_dead_replicas)
        self._every(live.POLL_SECONDS, self._live_presence.poll)
        self._every(absences.SWEEP_SECONDS, absent.sweep)

    def _add_sockets(self) -> None:
        hub, loader, store = self._hub, self._loader, self._game_store
        self._live_lobby = LiveLobby(self._lobby, self._background)
        self._sockets = PlayerSockets(hub, store, self.tokens, self._background)
        self._invitations = LiveInvitations(store, loader, self._background)
        self.socket_services = SocketServices(
            auth=self._auth,
            tokens=self.tokens,
            limits=self.limits,
            games=self._games,
            lobby=self._live_lobby,
            hub=hub,
            sockets=self._sockets,
            subscribe=partial(Subscriptions, hub, loader, store, self.limits.watches),
            admission=self.admission,
            tracker=self._tracker,
            presence=self._live_presence,
            invitations=self._invitations,
            tournaments=self._live_tournaments,
        )
        self._notices.subscribe(PLAYER_CHANGED, self._sockets.player_changed)
        self._notices.subscribe(SEAT_TAKEN, self._sockets.seated)
        self._notices.subscribe(LOBBY_CHANGED, self._live_lobby.may_have_changed)
        self._notices.subscribe(INVITATIONS_CHANGED, self._invitations.may_have_changed)
        self._every(RECHECK_SECONDS, self._recheck_sockets)

    def _add_webhooks(self) -> None:
        store = WebhookStore(self.database)
        self._sender, attempts = Sender(), attempt_log.AttemptLog(store)
        self._workers[DELIVER] = Courier(store, self._loader, self._past, self._sender, attempts)
        self.services.append(WebhookService(store))
        self._every(attempt_log.SAVE_SECONDS, attempts.save)

    def _add_finished_games(self) -> None:
        analyses = AnalysisStore(self.database)
        self.archiver = Archiver(ArchiveStore(self.database))
        self.pruner = Pruner(PruneStore(self.database))
        self._workers[ARCHIVE] = OneAtATime(self.archiver.archive, throttled=True)
        self._workers[ANALYSE] = OneAtATime(
            Analyst(analyses, self._history, self._search_pool).analyse
        )
        self.services.append(Analyses(analyses, self._loader, self.limits))

    def _add_upkeep(self) -> None:
        self.monitor = health.Monitor(self.database, self._timekeeper, self.settings.metrics_token)
        jobs = self._jobs = Runner(JobStore(self.database), self._workers, self._background)
        self.services.append(self.monitor)
        self._every(runner.POLL_SECONDS, jobs.poll)
        self._every(expiry.SWEEP_SECONDS, lambda: expiry.delete_expired(self.database, now()))
        self._every(1, self.database.tidy)
        self._every(1, self.monitor.update_figures)

    def _every(self, seconds: float, work: Callable[[], Awaitable[object]]) -> None:
        self._periodic.append((work, seconds))

    def _forget_all_players(self) -> None:
        """Any token may have ended: a key was revoked, or we may have missed some notices."""
        self._validity.anyone_may_have_changed()
        self._background.spawn(self._recheck_sockets())

    async def _recheck_sockets(self) -> None:
        self._live_lobby.may_have_changed()
        await self._sockets.recheck()
        await self._invitations.recheck()


def _quotas(limits: Limits) -> Quotas:
    return Quotas(limits.open_games, limits.unanswered_invitations, limits.unanswered_by_one_player)


def _idle_limits(settings: Settings, search_pool: SearchPool) -> IdleLimits:
    return IdleLimits(
        waiting=millis(settings.waiting_expiry_seconds),
        abandoned=millis(settings.abandoned_expiry_seconds),
        bot=millis(_SECONDS_FOR_A_HOUSE_BOT),
        searching_bot=millis(_SECONDS_FOR_A_HOUSE_BOT + search_pool.longest),
        over=millis(settings.archive_after_seconds),
    )
