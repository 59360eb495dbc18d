"""The SDK: a typed client for the API, and a runner that puts a bot online.

The names exported here are public. The modules of this package are not.
"""

from boardroom.client.api import Client
from boardroom.client.errors import BadAnswer, ClientError, Disconnected, Refused
from boardroom.client.outcomes import Outcome
from boardroom.client.reading import Unknown
from boardroom.client.runner import play
from boardroom.client.sockets import Socket
from boardroom.wire.events import Entry
from boardroom.wire.frames import GameMessage, LobbyMessage
from boardroom.wire.games import Clock, Game

__all__ = [
    "BadAnswer",
    "Client",
    "ClientError",
    "Clock",
    "Disconnected",
    "Entry",
    "Game",
    "GameMessage",
    "LobbyMessage",
    "Outcome",
    "Refused",
    "Socket",
    "Unknown",
    "play",
]
