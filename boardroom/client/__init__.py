"""The SDK: a typed client for the API, and a runner that puts a bot online.

The names exported here are public. The modules of this package are not.
"""

from boardroom.client.api import Client
from boardroom.client.errors import BadAnswer, ClientError, Disconnected, Refused
from boardroom.client.outcomes import Outcome
from boardroom.client.reading import Unknown
from boardroom.client.runner import play
from boardroom.client.sockets import Socket

__all__ = [
    "BadAnswer",
    "Client",
    "ClientError",
    "Disconnected",
    "Outcome",
    "Refused",
    "Socket",
    "Unknown",
    "play",
]
