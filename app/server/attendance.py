"""Putting together presence, and what follows from it."""

import asyncio
from contextlib import suppress

from app.attendance import absences, live_presence, routes
from app.attendance.absences import Absences
from app.attendance.live_invitations import LiveInvitations
from app.attendance.live_presence import LivePresence
from app.attendance.service import Online
from app.attendance.store import AttendanceStore
from app.db.expiry import SWEEP_SECONDS
from app.games.store.rows import INVITATIONS_CHANGED
from app.games.store.timers import TimerStore
from app.presence.tracker import SAVE_SECONDS
from app.server.core import Core
from app.server.site import Site
from app.socket.attendee import AttendanceServices
from boardroom.wire.problems import Refusal

ROUTES = (routes.routes,)

_SECONDS_FOR_A_LAST_SAVE = 0.5


class Attendance:
    def __init__(self, core: Core, site: Site) -> None:
        self._chores, self._tracker = core.chores, core.presence
        store = AttendanceStore(core.database)
        online = Online(self._tracker, core.loader, store)
        outages = TimerStore(core.database).outages
        self._absences = Absences(store, self._tracker, outages, core.games.free_seat)
        self._presence = LivePresence(online, core.loader)
        self._invitations = LiveInvitations(store, core.loader, core.chores)
        site.auth.on_request = self._tracker.asked
        core.notices.subscribe(INVITATIONS_CHANGED, self._invitations.may_have_changed)
        self.services: tuple[object, ...] = (online,)
        self.sockets = AttendanceServices(self._tracker, self._presence, self._invitations)

    def start(self) -> None:
        self._chores.repeat(self._tracker.save, SAVE_SECONDS)
        self._chores.repeat(self._tracker.forget_dead_replicas, SWEEP_SECONDS)
        self._chores.repeat(self._presence.poll, live_presence.POLL_SECONDS)
        self._chores.repeat(self._absences.sweep, absences.SWEEP_SECONDS)

    async def recheck(self) -> None:
        await self._invitations.recheck()

    async def stop(self) -> None:
        """Say that the sockets have closed. Should that fail, the lease runs out."""
        with suppress(Refusal, TimeoutError):
            await asyncio.wait_for(self._tracker.save(), _SECONDS_FOR_A_LAST_SAVE)
