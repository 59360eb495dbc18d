"""What is wrong with the database, for the log, the metrics and readiness."""

import logging
import math
import time

from app.db.faults import Fault
from app.runtime import metrics

log = logging.getLogger(__name__)

_PASSING = (Fault.CONTENDED, Fault.NO_CONNECTIONS)
"""These delay or fail one piece of work, while others succeed."""
_SECONDS_BETWEEN_WARNINGS = 60
_SECONDS_STILL_FULL = 3
"""A full disk may have room for the heartbeat, which changes a row, but not for a move."""


class DatabaseStatus:
    def __init__(self) -> None:
        self.fault: Fault | None = None
        """Only a write clears it, since a database that is read-only or full still answers."""
        self._full_until = -math.inf
        self._warned_at: dict[Fault, float] = {}

    @property
    def is_full(self) -> bool:
        return time.monotonic() < self._full_until

    def failed(self, fault: Fault) -> None:
        now, facts = time.monotonic(), {"facts": {"cause": fault.value}}
        metrics.database_faults.labels(fault.name.lower()).inc()
        if fault is Fault.FULL:
            self._full_until = now + _SECONDS_STILL_FULL
        is_news = now - self._warned_at.get(fault, -math.inf) > _SECONDS_BETWEEN_WARNINGS
        if fault in _PASSING:
            if is_news:
                log.warning("the database is holding work up", extra=facts)
        else:
            if is_news := is_news or self.fault is None:
                log.warning("the database is unavailable", extra=facts)
            self.fault = fault
        if is_news:
            self._warned_at[fault] = now

    def wrote(self) -> None:
        if self.fault and not self.is_full:
            self.fault = None
            log.warning("the database is available again")
