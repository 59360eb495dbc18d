"""Whether something that was read about a player can still be trusted."""

import time
from collections import OrderedDict
from collections.abc import Iterable

HORIZON_SECONDS = 600
"""Nothing cached is used for longer than this, so older changes can be forgotten."""


class CacheValidity:
    """Remembers when players changed, so that no cache has to be searched for them.

    A reader notes `time.monotonic()` before it reads, and asks here before it reuses the answer.
    """

    def __init__(self) -> None:
        self._changed_at = OrderedDict[str, float]()
        self._all_changed_at = float("-inf")

    def player_changed(self, player_id: str) -> None:
        now = self._changed_at[player_id] = time.monotonic()
        self._changed_at.move_to_end(player_id)
        while next(iter(self._changed_at.values())) < now - HORIZON_SECONDS:
            self._changed_at.popitem(last=False)

    def anyone_may_have_changed(self) -> None:
        self._all_changed_at = time.monotonic()

    def holds(self, ids: Iterable[str], read_at: float, seconds: float = HORIZON_SECONDS) -> bool:
        if read_at <= max(self._all_changed_at, time.monotonic() - seconds):
            return False
        changed = self._changed_at
        return not changed or all(changed.get(player, float("-inf")) < read_at for player in ids)
