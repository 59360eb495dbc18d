"""Time, which the server keeps as whole milliseconds since 1970."""

import time
from datetime import UTC, datetime
from typing import TypeAlias

Millis: TypeAlias = int


def now() -> Millis:
    return time.time_ns() // 1_000_000


def millis(seconds: float) -> Millis:
    return round(1000 * seconds)


def as_datetime(moment: Millis) -> datetime:
    return datetime.fromtimestamp(moment / 1000, UTC)
