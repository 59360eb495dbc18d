"""The SDK: a typed client for the API, and a runner that puts a bot online.

The names exported here are public. The modules of this package are not.
"""

# ruff: noqa: E402
from boardroom.name_clashes import check_is_ours

check_is_ours(
    "engine"
)  # First, or the imports below would fail for no reason that a user could see.

from boardroom.client.client import Client
from boardroom.client.errors import BadAnswer, ClientError, Disconnected, Refused
from boardroom.client.parsing import Unknown
from boardroom.client.runner.outcome import Outcome
from boardroom.client.runner.play import play
from boardroom.client.socket import Socket
from boardroom.wire.events import Entry
from boardroom.wire.games import Clock, Game
from boardroom.wire.messages import (
    GameMessage,
    InvitationEndedMessage,
    InvitationMessage,
    LobbyChangesMessage,
    LobbyMessage,
    PresenceMessage,
    TournamentMessage,
)
from boardroom.wire.orders import DisposeOrder
from boardroom.wire.presence import Terms
from boardroom.wire.tournaments import NewTournamentTable

__all__ = [
    "BadAnswer",
    "Client",
    "ClientError",
    "Clock",
    "Disconnected",
    "DisposeOrder",
    "Entry",
    "Game",
    "GameMessage",
    "InvitationEndedMessage",
    "InvitationMessage",
    "LobbyChangesMessage",
    "LobbyMessage",
    "NewTournamentTable",
    "Outcome",
    "PresenceMessage",
    "Refused",
    "Socket",
    "Terms",
    "TournamentMessage",
    "Unknown",
    "play",
]
