"""Refusing a flood of reads from its bytes alone.

Parsing a request and framing its answer are most of what a read costs. If a refusal paid for both,
refusing would take the time that is needed for answering. `docs/performance.md` has the gain.
"""

import re

from cachetools import TTLCache

from app.http.responses import refused_as_bytes
from app.runtime.admission import Overloaded, Ticket

REFUSED_TICKET = "boardroom.refused_ticket"
"""The key in an ASGI scope of the `Ticket` of a read that its lane had no room for."""

_ONE_PLAIN_READ = re.compile(
    rb"GET /v1/\S* HTTP/1\.1\r\n"
    rb"(?i:(?!content-length|transfer-encoding|upgrade|connection:.*close)[^\r\n]+\r\n)*\r\n"
)
_NAMES_A_CALLER = re.compile(rb"\r\n(?:authorization|x-forwarded-for):[^\r\n]*", re.IGNORECASE)

# It tells nothing but that the server is busy, so a page on any origin may read it.
_HEADERS = b"access-control-allow-origin: *\r\naccess-control-expose-headers: Retry-After\r\n"


class Shedder:
    """Knows who was refused lately. The lane still decides, just as it would have."""

    def __init__(self) -> None:
        self._tickets: TTLCache[int, Ticket] = TTLCache(maxsize=20_000, ttl=5)

    def remember(self, peer: str, request: bytes, ticket: Ticket) -> None:
        if _ONE_PLAIN_READ.fullmatch(request):
            self._tickets[_sender(peer, request)] = ticket

    def refusal(self, peer: str, request: bytes) -> bytes | None:
        """The whole HTTP answer, or None if the request must go the usual way."""
        if not (self._tickets and _ONE_PLAIN_READ.fullmatch(request)):
            return None
        ticket = self._tickets.get(_sender(peer, request))
        if ticket is None or not ticket.is_hopeless:
            return None
        return refused_as_bytes(Overloaded("reads").problem, _HEADERS)


def _sender(peer: str, request: bytes) -> int:
    """A hash, so that no token is kept."""
    return hash((peer, *_NAMES_A_CALLER.findall(request)))
