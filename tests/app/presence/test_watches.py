import pytest

from app.presence.live import LivePresence, PresenceWatches
from boardroom.wire.presence import Presence
from boardroom.wire.problems import Refusal


class EmptyTables:
    async def at_table(self, game_id, viewer, invite):
        return Presence(())


async def test_a_socket_follows_only_so_many_tables_and_none_once_it_has_left():
    queued = []
    watches = PresenceWatches(LivePresence(EmptyTables(), None), None, queued.append, most=2)

    async def watch(game_id):
        await watches.watch(game_id, None, lambda: None)

    for game_id in "abab":
        await watch(game_id)
    with pytest.raises(Refusal) as refused:
        await watch("c")
    assert refused.value.code == "too_many_watches"
    assert [bool(message()) for message in queued] == [False, False, True, True]

    watches.unwatch("a")
    await watch("c")
    watches.close()
    assert queued[-1]() is None
