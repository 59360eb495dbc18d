"""Putting together who may do what on a site: authentication, accounts and moderation."""

from app.games.store.queries import GameStore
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
from app.moderation.store.reports import ReportStore
from app.players import routes as players
from app.players.accounts import Accounts
from app.players.auth import Auth
from app.players.blocks import Blocking
from app.players.entry import Entry
from app.players.keys import Keys
from app.players.passwords import Passwords
from app.players.store.blocks import BlockStore
from app.players.store.keys import KeyStore
from app.server.core import Core
from app.webhooks.store import disable_webhooks_of

ROUTES = (players.routes, own.routes)
ADMIN_ROUTES = (admin_players.routes, conduct.routes)


class Site:
    def __init__(self, core: Core) -> None:
        database, limits, loader = core.database, core.limits, core.loader
        keys = KeyStore(database, disable_webhooks_of)
        people, reports = PeopleStore(database), ReportStore(database)

        entry, passwords = Entry(core.settings, limits), Passwords(core.admission)
        self.auth = Auth(core.tokens, Keys(keys), entry, limits)
        accounts = Accounts(core.players, passwords, entry, limits, core.notices, core.games.unseat)
        blocking = Blocking(BlockStore(database), core.players, core.games.decline_all_from)

        log = self.log = AdminLog(LogStore(database))
        directory = self.directory = Directory(core.players, people)
        self.backends = Backends(keys, core.players)
        self.players = PlayerModeration(directory, accounts)
        self.games = GameModeration(
            core.games, loader, core.lobby, core.history, directory, people, log
        )
        self.reports = Reports(reports, core.players, people, loader, limits)
        self.exports = Exports(
            directory, people, reports, blocking, GameStore(database), loader, log, limits
        )

        powers = (self.backends, self.players, self.games, self.reports, self.exports)
        self.services = (entry, self.auth, accounts, blocking, log, directory, *powers)
