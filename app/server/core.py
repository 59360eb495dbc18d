"""The parts of a replica that the features around the games are built from."""

from dataclasses import dataclass

from app.db.database import Database
from app.db.notices import Notices
from app.games.background.search_pool import SearchPool
from app.games.history import History
from app.games.loader import GameLoader
from app.games.lobby import Lobby
from app.games.service import GameService
from app.games.store.past import Past
from app.players.profiles import Profiles
from app.players.store import PlayerStore
from app.players.tokens import Tokens
from app.presence.tracker import Tracker
from app.runtime.admission import Admission
from app.runtime.limits import Limits
from app.runtime.tasks import Tasks
from app.settings import Settings


@dataclass(frozen=True, slots=True)
class Core:
    settings: Settings
    database: Database
    notices: Notices
    limits: Limits
    admission: Admission
    chores: Tasks
    players: PlayerStore
    profiles: Profiles
    tokens: Tokens
    games: GameService
    loader: GameLoader
    past: Past
    lobby: Lobby
    history: History
    search_pool: SearchPool
    presence: Tracker
