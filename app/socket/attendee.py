"""One socket's part in presence and invitations."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass

from app.attendance.live_invitations import InvitationWatch, LiveInvitations
from app.attendance.live_presence import Announce, LivePresence, PresenceWatch
from app.presence.tracker import Tracker
from boardroom.wire.problems import Refusal


@dataclass(frozen=True, slots=True)
class AttendanceServices:
    tracker: Tracker
    presence: LivePresence
    invitations: LiveInvitations


class Attendee:
    def __init__(
        self, services: AttendanceServices, player: str | None, announce: Announce, most: float
    ) -> None:
        self._services, self._player, self._announce, self._most = services, player, announce, most
        self._tables: dict[str, PresenceWatch] = {}
        self._exits = ExitStack()

    def arrive(self, *, accepting: bool) -> None:
        if self._player:
            tracker = self._services.tracker
            self._exits.enter_context(tracker.socket(self._player, accepting=accepting))

    async def watch_invitations(self) -> None:
        if self._player:
            watch = InvitationWatch(self._player, self._announce)
            self._exits.callback(self._services.invitations.unwatch, watch)
            await self._services.invitations.watch(watch)

    async def watch_presence(
        self, game_id: str, invite: str | None, acknowledge: Callable[[], None]
    ) -> None:
        """Start or restart following a table. A refusal leaves the old watch as it was."""
        if game_id not in self._tables and len(self._tables) >= self._most:
            detail = f"one socket follows the presence of at most {self._most} games; unwatch one"
            raise Refusal("too_many_watches", detail)
        watch = PresenceWatch(game_id, self._player, invite, self._announce)
        first = await self._services.presence.first_look(watch)
        self.unwatch_presence(game_id)
        self._tables[game_id] = watch
        acknowledge()
        self._services.presence.watch(watch, first)

    def unwatch_presence(self, game_id: str) -> None:
        if watch := self._tables.pop(game_id, None):
            self._services.presence.unwatch(watch)

    def leave(self) -> None:
        self._exits.close()
        for game_id in list(self._tables):
            self.unwatch_presence(game_id)
