"""A webhook hears of a whole site, so each test has its own."""

from contextlib import AsyncExitStack

import pytest

from tests.app.webhooks.receivers import Receiver, accept


@pytest.fixture
async def listen():
    """Start a receiver."""
    async with AsyncExitStack() as exits:

        async def start(answer=accept):
            receiver = await Receiver(answer).start()
            exits.push_async_callback(receiver.stop)
            return receiver

        yield start
