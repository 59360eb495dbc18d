"""Futures that fail if they are not settled in time."""

import asyncio
import time
from collections import deque
from collections.abc import Callable
from typing import Any


class Timeouts:
    """All have the same time, so they fall due in order, and one timer serves them all."""

    def __init__(self, seconds: float, failure: Callable[[], Exception]) -> None:
        self._seconds, self._failure = seconds, failure
        self._open = deque[tuple[asyncio.Future[Any], float]]()
        self._watching = False

    def make(self) -> asyncio.Future[Any]:
        while self._open and self._open[0][0].done():
            self._open.popleft()
        promise: asyncio.Future[Any] = asyncio.Future()
        self._open.append((promise, time.monotonic() + self._seconds))
        if not self._watching:
            self._fail_the_late()
        return promise

    def _fail_the_late(self) -> None:
        now = time.monotonic()
        while self._open and self._open[0][1] <= now:
            if not (promise := self._open.popleft()[0]).done():
                promise.set_exception(self._failure())
        self._watching = bool(self._open)
        if self._watching:
            asyncio.get_running_loop().call_later(self._open[0][1] - now, self._fail_the_late)
