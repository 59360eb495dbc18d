import pytest

from app.attendance.live_presence import LivePresence
from app.socket.attendee import AttendanceServices, Attendee
from boardroom.wire.presence import Presence
from boardroom.wire.problems import Refusal


class EmptyTables:
    async def at_table(self, game_id, viewer, invite):
        return Presence(())


async def test_a_socket_follows_only_so_many_tables_and_none_once_it_has_left():
    queued = []
    services = AttendanceServices(None, LivePresence(EmptyTables(), None), None)
    attendee = Attendee(services, None, queued.append, most=2)

    async def watch(game_id):
        await attendee.watch_presence(game_id, None, lambda: None)

    for game_id in "abab":
        await watch(game_id)
    with pytest.raises(Refusal) as refused:
        await watch("c")
    assert refused.value.code == "too_many_watches"
    assert [bool(message()) for message in queued] == [False, False, True, True]

    attendee.unwatch_presence("a")
    await watch("c")
    attendee.leave()
    assert queued[-1]() is None
