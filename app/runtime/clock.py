"""Time, as whole milliseconds since 1970, on the database's clock.

Deadlines are set on one replica and judged on another, so all of them follow that one clock. Each
new connection and each heartbeat reads it. Between readings, the process counts the time itself.
"""

import time
from datetime import UTC, datetime
from typing import TypeAlias

Millis: TypeAlias = int

HOUR: Millis = 60 * 60 * 1000
DAY: Millis = 24 * HOUR

_offset = time.time() - time.monotonic()
"""Seconds to add to `time.monotonic()`. It is this machine's own until the first reading."""


def now() -> Millis:
    return int(1000 * (time.monotonic() + _offset))


def microseconds() -> int:
    """For ids that sort by age."""
    return int(1_000_000 * (time.monotonic() + _offset))


def follow(reading: Millis, asked_at: float) -> None:
    """Take in the database's time, which was asked for at this `time.monotonic()`.

    The database read it at some moment since then. Our clock moves only as far as it must to agree
    with that, so a slow answer does not make it jump.
    """
    global _offset
    least, most = (reading - 1) / 1000 - time.monotonic(), (reading + 1) / 1000 - asked_at
    _offset = min(max(_offset, least), most)


def millis(seconds: float) -> Millis:
    return round(1000 * seconds)


def as_datetime(moment: Millis) -> datetime:
    return datetime.fromtimestamp(moment / 1000, UTC)
