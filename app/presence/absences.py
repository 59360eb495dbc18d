"""Freeing the seats of those who have gone, where others would wait for them."""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress

from app.presence.sightings import LINGER, Sighting
from app.presence.store import PresenceStore
from app.presence.tracker import Tracker
from app.runtime import clock
from app.runtime.clock import Millis
from app.runtime.damage import Damaged

SWEEP_SECONDS = 1

_INTERRUPTION: Millis = 5000


class Absences:
    """Every replica sweeps. Freeing a seat twice does no harm."""

    def __init__(
        self,
        store: PresenceStore,
        tracker: Tracker,
        outages: Callable[[], Awaitable[Sequence[tuple[Millis, Millis]]]],
        free_seat: Callable[[str, str], Awaitable[object]],
        now: Callable[[], Millis] = clock.now,
    ) -> None:
        self._store, self._tracker, self._now = store, tracker, now
        self._outages, self._free_seat = outages, free_seat
        self._noticed: dict[tuple[str, str], Millis] = {}
        """By game and player, since when this replica has been watching the seat."""
        self._looked_at: Millis = 0

    async def sweep(self) -> None:
        for game_id, player in await self._abandoned():
            with suppress(Damaged):
                await self._free_seat(game_id, player)

    async def _abandoned(self) -> list[tuple[str, str]]:
        """A seat is first watched for a while, and again after an interruption. That gives the
        other replicas time to save what they know, and players time to reconnect."""
        seats = await self._store.seats_kept_while_present()
        now = self._now()
        before = self._noticed if now - self._looked_at < _INTERRUPTION else {}
        self._noticed, self._looked_at = {seat: before.get(seat, now) for seat in seats}, now
        watched = {seat: since for seat, since in self._noticed.items() if now - since >= LINGER}
        if not watched:
            return []
        found = await self._tracker.sightings({player for _, player in watched})
        seen = {
            seat: found[seat[1]] if found[seat[1]].latest else Sighting(request=since)
            for seat, since in watched.items()
        }
        if not any(sighting.has_left(now) for sighting in seen.values()):
            return []
        outages = await self._outages()
        return [seat for seat, sighting in seen.items() if sighting.has_left(now, outages)]
