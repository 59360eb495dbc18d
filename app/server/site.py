"""Putting together who may do what on a site: authentication, accounts and moderation."""

from app.moderation.service import Moderation
from app.players import routes as players
from app.players.accounts import Accounts
from app.players.auth import Auth
from app.players.passwords import Passwords
from app.server.core import Core

ROUTES = (players.routes,)


class Site:
    def __init__(self, core: Core) -> None:
        self.auth = Auth(core.tokens, core.limits)
        passwords = Passwords(core.admission)
        accounts = Accounts(core.players, passwords, core.limits, core.notices, core.games.unseat)
        self.moderation = Moderation(accounts, core.games, core.lobby, core.history)
        self.services: tuple[object, ...] = (self.auth, accounts)
