"""How much one caller may ask of a process. `docs/limits.md` gives the reasons."""

import math
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from cachetools import LRUCache

from boardroom.wire.problems import Refusal

MAX_BODY_BYTES = 64 * 1024
MAX_PAGE = 100
MAX_WAIT_SECONDS = 60
SECONDS_TO_SEND = 10
"""For a request's head, for its body, and for a socket's `auth` message."""

LOBBY_BYTES_A_SECOND = 32 * 1024
"""To a socket that takes the whole lobby at each change. The longer the list, the rarer it is."""

FREE_BYTES = 8 * 1024
"""So much of an answer is paid for by its request. The rest counts against the rate of reading."""
WHOLE_GAME_BYTES = 64 * 1024
"""What an answer counts as besides, if every move of a game is read to make it."""
EVENT_BYTES = 100
"""What a past event counts as, when a socket asks for it."""

REQUESTS_EARNED_BY_A_MOVE = 20
_CALLERS_REMEMBERED = 100_000


@dataclass(slots=True)
class _Bucket:
    tokens: float
    filled_at: float


class Rate:
    """A token bucket for each caller.

    The `limits` package would do this, but its memory store walks every key after each hit.
    """

    def __init__(self, what: str, *, burst: int, per_minute: float, enabled: bool = True) -> None:
        self._what, self._burst, self._per_second = what, burst, per_minute / 60
        self._enabled = enabled
        self._buckets: LRUCache[str, _Bucket] = LRUCache(_CALLERS_REMEMBERED)

    def spend(self, caller: str) -> None:
        self.check(caller)
        self.reserve(caller)

    def check(self, caller: str) -> None:
        """Refuse a caller who has nothing left."""
        if self._enabled and (tokens := self._filled(caller).tokens) < 1:
            wait = math.ceil((1 - tokens) / self._per_second)
            detail = f"too many {self._what}; try again in {wait} s"
            raise Refusal("rate_limited", detail, retry_after=wait)

    def reserve(self, caller: str, tokens: int = 1) -> float:
        """Spend, into debt if need be. Returns the seconds until that is paid off."""
        if not (self._enabled and tokens):
            return 0
        bucket = self._filled(caller)
        bucket.tokens -= tokens
        return max(0, -bucket.tokens / self._per_second)

    def give_back(self, caller: str, tokens: int = 1) -> None:
        if self._enabled and (bucket := self._buckets.get(caller)):
            bucket.tokens += tokens

    def forget(self, caller: str) -> None:
        self._buckets.pop(caller, None)

    def _filled(self, caller: str) -> _Bucket:
        now = time.monotonic()
        if (bucket := self._buckets.get(caller)) is None:
            bucket = self._buckets[caller] = _Bucket(self._burst, now)
        earned = (now - bucket.filled_at) * self._per_second
        bucket.tokens, bucket.filled_at = min(self._burst, bucket.tokens + earned), now
        return bucket


class SocketQuota:
    """A cap on the sockets that one caller has open."""

    def __init__(self, whose: str, most: float) -> None:
        self._whose, self._most = whose, most
        self._open = Counter[str]()

    @contextmanager
    def hold(self, caller: str) -> Iterator[None]:
        if self._open[caller] >= self._most:
            detail = f"{self._whose} may have {self._most} sockets open; close one first"
            raise Refusal("too_many_sockets", detail, retry_after=5)
        self._open[caller] += 1
        try:
            yield
        finally:
            self._open[caller] -= 1
            if not self._open[caller]:
                del self._open[caller]


class Limits:
    """Rates and quotas. `BOARDROOM_RATE_LIMITS=off` lifts them all."""

    def __init__(self, *, enabled: bool) -> None:
        self._enabled = enabled
        rate, quota = self.rate, self.quota

        self.address_requests = rate("requests without a token from this address", 1000, 6000)
        self.address_sign_ups = rate("sign-ups from this address", 100, 10)
        self.address_log_ins = rate("log-ins from this address", 60, 10)
        self.username_log_ins = rate("failed log-ins for this username", 10, 1)
        self.player_requests = rate("requests", 1000, 3000)
        self.player_games = rate("new games", 300, 600)
        self.player_chat = rate("lines of chat", 20, 30)
        self.player_pauses = rate("requests for a pause", 200, 6)
        self.player_edits = rate("changes to your account", 10, 2)
        self.player_addresses = rate("e-mail addresses to confirm", 5, 1 / 60)
        self.player_invitations = rate("invitations", 200, 30)
        self.pair_invitations = rate("invitations to this player", 20, 2)
        self.reading = rate("large answers", 4 * 2**20, 12 * 2**20)
        self.house_moves = rate("house bots' moves", 1000, 12_000)

        self.address_sockets = SocketQuota("one address", quota(2000))
        self.player_sockets = SocketQuota("one player", quota(20))
        self.open_games = quota(200)
        self.watches = quota(300)
        self.unanswered_invitations = quota(200)
        self.unanswered_by_one_player = quota(3)

    def rate(self, what: str, burst: int, per_minute: float) -> Rate:
        """A feature makes the rates that only it uses."""
        return Rate(what, burst=burst, per_minute=per_minute, enabled=self._enabled)

    def quota(self, most: int) -> float:
        return most if self._enabled else math.inf
