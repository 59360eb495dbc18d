"""Stored rows that cannot be read. Each is named in the log and counted, and stops nothing else."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal, TypeAlias

from cachetools import TTLCache

from app.runtime import metrics
from boardroom.wire.problems import Refusal

log = logging.getLogger(__name__)

Kind: TypeAlias = Literal["game", "job", "report", "tournament"]

_logged_lately: TTLCache[tuple[Kind, str], None] = TTLCache(maxsize=10_000, ttl=60)
_met = 0


class Damaged(Refusal):
    """Work on many rows should catch this, and go on with the rest."""

    def __init__(self, kind: Kind, id: str) -> None:
        detail = f"{kind} {id} is damaged in the database, which the server's operator can see to"
        super().__init__("internal_error", detail)


@contextmanager
def reading(kind: Kind, id: str) -> Iterator[None]:
    """For code that only parses what is stored. Any error in it becomes `Damaged`."""
    global _met
    try:
        yield
    except Exception as error:
        _met += 1
        metrics.damaged.labels(kind).inc()
        if (kind, id) not in _logged_lately:
            _logged_lately[kind, id] = None
            facts = {kind: id, "cause": type(error).__name__}
            log.error("%s %s is damaged", kind, id, extra={"facts": facts})
        raise Damaged(kind, id) from error


def was_met() -> bool:
    """Whether this process has met any, so that a command can fail once it has done the rest."""
    return _met > 0
