"""Noting who is at this replica, in memory, and saving that in batches."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from app.presence.sightings import Sighting
from app.presence.store import LEASE, PresenceRow, PresenceStore
from app.runtime import clock
from app.runtime.clock import Millis
from boardroom.wire.presence import Terms
from engine import to_json

SAVE_SECONDS = 0.5

_RENEW: Millis = 2000
_BETWEEN_SAVES: Millis = 5000
"""Of one player's requests."""
_AT_A_TIME = 500


@dataclass(slots=True)
class _Connections:
    sockets: int = 0
    accepting: list[str | None] = field(default_factory=list)
    """For each socket that takes invitations, oldest first, its terms as JSON."""
    long_polls: int = 0
    asked_at: Millis = 0
    closed_at: Millis = 0
    saved: PresenceRow | None = None
    saved_at: Millis = 0

    def sighting(self, now: Millis) -> Sighting:
        return Sighting(
            now if self.long_polls else self.asked_at, now if self.sockets else self.closed_at
        )

    def row(self, player: str, now: Millis) -> PresenceRow:
        """While a socket is open the times say nothing, so they are left out and cause no write."""
        if self.sockets:
            return PresenceRow(player, True, bool(self.accepting), 0, 0, *self.accepting[-1:])
        return PresenceRow(player, False, False, *self.sighting(now))

    def is_due(self, row: PresenceRow, now: Millis) -> bool:
        """A socket's coming or going is saved at once. One more request can wait."""
        if self.saved is None or self.saved._replace(asked_at=row.asked_at) != row:
            return True
        return self.saved != row and now - self.saved_at >= _BETWEEN_SAVES


class Tracker:
    def __init__(self, store: PresenceStore, now: Callable[[], Millis] = clock.now) -> None:
        self._store, self._now = store, now
        self._players = defaultdict[str, _Connections](_Connections)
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
    def socket(self, player: str, *, accepting: bool, terms: Terms | None = None) -> Iterator[None]:
        seen, stated = self._touch(player), to_json(terms).decode() if terms else None
        seen.sockets += 1
        if accepting:
            seen.accepting.append(stated)
        try:
            yield
        finally:
            seen.sockets -= 1
            if accepting:
                seen.accepting.remove(stated)
            self._touch(player).closed_at = self._now()

    async def sightings(self, players: Collection[str]) -> dict[str, Sighting]:
        """Over all replicas. What happened at this one counts before it is saved."""
        now = self._now()
        here = {p: seen.sighting(now) for p in players if (seen := self._players.get(p))}
        found = await self._store.sightings(players, known_here=here)
        return found | {player: found[player].and_also(each) for player, each in here.items()}

    async def who_has_gone(
        self, sat_at: Mapping[str, Millis], outages: Sequence[tuple[Millis, Millis]]
    ) -> set[str]:
        """Sitting down counts as a request, since another replica may not have saved that yet."""
        found, now = await self.sightings(sat_at), self._now()
        seen = {
            player: found[player].and_also(Sighting(request=at)) for player, at in sat_at.items()
        }
        return {player for player, sighting in seen.items() if sighting.has_left(now, outages)}

    async def accepting(self) -> dict[str, str | None]:
        """The players with a socket that takes invitations, at any replica, with its terms."""
        elsewhere = await self._store.accepting_elsewhere(self._now())
        here = {p: seen.accepting[-1] for p, seen in self._players.items() if seen.accepting}
        return elsewhere | here

    async def save(self) -> None:
        now = self._now()
        if now - self._renewed_at > LEASE:
            self._save_all_again()
        due = self._due(now)
        if not due and self._players and now - self._renewed_at >= _RENEW:
            await self._write([], now)
        for start in range(0, len(due), _AT_A_TIME):
            await self._write(due[start : start + _AT_A_TIME], now)

    async def forget_dead_replicas(self) -> None:
        await self._store.forget_dead_replicas(self._now())

    def _touch(self, player: str) -> _Connections:
        self._unsettled.add(player)
        return self._players[player]

    def _due(self, now: Millis) -> list[PresenceRow]:
        """The rows to write. A player whose row says all that we know is forgotten."""
        due = []
        for player in list(self._unsettled):
            seen = self._players[player]
            if seen.is_due(row := seen.row(player, now), now):
                due.append(row)
            elif seen.sockets:
                self._unsettled.remove(player)
            elif not seen.long_polls and now - seen.saved_at >= _BETWEEN_SAVES:
                self._unsettled.remove(player)
                del self._players[player]
        return due

    async def _write(self, rows: list[PresenceRow], now: Millis) -> None:
        try:
            await self._store.save(rows, now)
        except BaseException:
            self._save_all_again()
            raise
        self._renewed_at = now
        for row in rows:
            seen = self._players[row.player_id]
            seen.saved, seen.saved_at = row, now

    def _save_all_again(self) -> None:
        """The database may have failed over, or another replica may have given this one up."""
        self._unsettled.update(self._players)
        for seen in self._players.values():
            seen.saved = None
