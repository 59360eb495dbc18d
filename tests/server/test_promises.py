import asyncio

from app.runtime.timeouts import Timeouts


async def test_each_promise_fails_in_its_turn_unless_it_is_settled():
    promises = Timeouts(0.02, TimeoutError)
    for _ in range(2):  # The timer stops when none is open, and must start again.
        late, kept, dropped = (promises.make() for _ in range(3))
        kept.set_result("kept")
        dropped.cancel()
        await asyncio.sleep(0.01)
        later = promises.make()
        first, second, third = await asyncio.gather(late, kept, later, return_exceptions=True)
        assert (type(first), second, type(third)) == (TimeoutError, "kept", TimeoutError)
