"""One timer for many futures."""

import asyncio

from app.runtime.timeouts import Timeouts


def added_to(timeouts):
    timeouts.add(future := asyncio.get_running_loop().create_future())
    return future


async def test_only_those_left_undone_fail_however_they_are_mixed():
    timeouts = Timeouts(0, TimeoutError)
    for _ in range(2):  # The timer has stopped by the second time.
        done, first, cancelled, last = (added_to(timeouts) for _ in range(4))
        done.set_result("kept")
        cancelled.cancel()
        await asyncio.wait([first, last], timeout=30)
        assert [type(each.exception()) for each in (first, last)] == [TimeoutError] * 2
        assert done.result() == "kept"


async def test_each_has_its_own_time(monkeypatch):
    timeouts, now = Timeouts(0.001, TimeoutError), 0
    monkeypatch.setattr("app.runtime.timeouts.monotonic", lambda: now)
    early = added_to(timeouts)
    now = 0.001
    late = added_to(timeouts)
    await asyncio.wait([early], timeout=30)
    assert (type(early.exception()), late.done()) == (TimeoutError, False)
    now = 0.002
    await asyncio.wait([late], timeout=30)
    assert type(late.exception()) is TimeoutError
