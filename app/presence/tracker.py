"""Noting who is at this replica, in memory, and saving that in batches."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from app.presence.sightings import Sighting
from app.presence.store import LEASE, PresenceStore, Report
from app.runtime import clock
from app.runtime.clock import Millis

SAVE_SECONDS = 0.5

_RENEW: Millis = 2000
_BETWEEN_SAVES: Millis = 5000
"""Of one player's requests."""
_AT_A_TIME = 500


@dataclass(slots=True)
class _Visit:
    sockets: int = 0
    accepting: int = 0
    long_polls: int = 0
    asked_at: Millis = 0
    closed_at: Millis = 0
    saved: Report | None = None
    saved_at: Millis = 0

    def sighting(self, now: Millis) -> Sighting:
        return Sighting(
            now if self.long_polls else self.asked_at, now if self.sockets else self.closed_at
        )

    def report(self, player: str, now: Millis) -> Report:
        """While a socket is open the times say nothing, so they are left out and cause no write."""
        if self.sockets:
            return Report(player, True, self.accepting > 0, 0, 0)
        return Report(player, False, False, *self.sighting(now))

    def is_due(self, report: Report, now: Millis) -> bool:
        """A socket's coming or going is saved at once. One more request can wait."""
        if self.saved is None or self.saved._replace(asked_at=report.asked_at) != report:
            return True
        return self.saved != report and now - self.saved_at >= _BETWEEN_SAVES


class Tracker:
    def __init__(self, store: PresenceStore, now: Callable[[], Millis] = clock.now) -> None:
        self._store, self._now = store, now
        self._visits = defaultdict[str, _Visit](_Visit)
        self._unsettled: set[str] = set()
        """The players whose rows may need a write. One who only keeps a socket open is not."""
        self._renewed_at: Millis = 0

    def asked(self, player: str) -> None:
        self._touch(player).asked_at = self._now()

    @contextmanager
    def long_poll(self, player: str | None) -> Iterator[None]:
        if player is None:
            yield
            return
        self._touch(player).long_polls += 1
        try:
            yield
        finally:
            self._touch(player).long_polls -= 1
            self.asked(player)

    @contextmanager
    def socket(self, player: str, *, accepting: bool) -> Iterator[None]:
        visit = self._touch(player)
        visit.sockets += 1
        visit.accepting += accepting
        try:
            yield
        finally:
            visit.sockets -= 1
            visit.accepting -= accepting
            self._touch(player).closed_at = self._now()

    async def sightings(self, players: Collection[str]) -> dict[str, Sighting]:
        """Over all replicas. What happened at this one counts before it is saved."""
        now = self._now()
        here = {p: visit.sighting(now) for p in players if (visit := self._visits.get(p))}
        found = await self._store.sightings(players, known_here=here)
        return found | {player: found[player].and_also(seen) for player, seen in here.items()}

    async def accepting(self) -> set[str]:
        """The players with a socket that takes invitations, at any replica."""
        elsewhere = await self._store.accepting_elsewhere(self._now())
        return elsewhere | {player for player, visit in self._visits.items() if visit.accepting}

    async def save(self) -> None:
        now = self._now()
        if now - self._renewed_at > LEASE:
            self._doubt_what_is_saved()
        due = self._due(now)
        if not due and self._visits and now - self._renewed_at >= _RENEW:
            await self._write([], now)
        for start in range(0, len(due), _AT_A_TIME):
            await self._write(due[start : start + _AT_A_TIME], now)

    async def forget_dead_replicas(self) -> None:
        await self._store.forget_dead_replicas(self._now())

    def _touch(self, player: str) -> _Visit:
        self._unsettled.add(player)
        return self._visits[player]

    def _due(self, now: Millis) -> list[Report]:
        """The rows to write. Players whose rows have the whole story are let go."""
        due = []
        for player in list(self._unsettled):
            visit = self._visits[player]
            if visit.is_due(report := visit.report(player, now), now):
                due.append(report)
            elif visit.sockets:
                self._unsettled.remove(player)
            elif not visit.long_polls and now - visit.saved_at >= _BETWEEN_SAVES:
                self._unsettled.remove(player)
                del self._visits[player]
        return due

    async def _write(self, reports: list[Report], now: Millis) -> None:
        try:
            await self._store.save(reports, now)
        except BaseException:
            self._doubt_what_is_saved()
            raise
        self._renewed_at = now
        for report in reports:
            visit = self._visits[report.player_id]
            visit.saved, visit.saved_at = report, now

    def _doubt_what_is_saved(self) -> None:
        """The database may have failed over, or another replica may have given this one up."""
        self._unsettled.update(self._visits)
        for visit in self._visits.values():
            visit.saved = None
