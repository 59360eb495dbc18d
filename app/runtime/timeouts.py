"""Giving up on futures after one length of time."""

import asyncio
from collections import deque
from collections.abc import Callable
from time import monotonic
from typing import Any


class Timeouts:
    """They fall due in the order in which they were added, so one timer serves them all."""

    def __init__(self, seconds: float, error: Callable[[], Exception]) -> None:
        self._seconds, self._error = seconds, error
        self._waiting = deque[tuple[float, asyncio.Future[Any]]]()
        self._timer: asyncio.TimerHandle | None = None

    def add(self, future: asyncio.Future[Any]) -> None:
        """It will fail with `error`, unless it is done in time."""
        waiting = self._waiting
        while waiting and waiting[0][1].done():
            waiting.popleft()
        waiting.append((monotonic() + self._seconds, future))
        self._timer = self._timer or future.get_loop().call_later(self._seconds, self._expire)

    def _expire(self) -> None:
        self._timer, now = None, monotonic()
        while self._waiting:
            due, future = self._waiting[0]
            if not future.done():
                if now < due:
                    self._timer = future.get_loop().call_later(due - now, self._expire)
                    return
                future.set_exception(self._error())
            self._waiting.popleft()
