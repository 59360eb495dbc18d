"""Work that no caller waits for."""

import asyncio

from app.db.database import Unavailable
from app.runtime.tasks import resolve


async def test_the_first_outcome_stands_and_only_a_later_fault_is_logged(caplog):
    future, fault = asyncio.get_running_loop().create_future(), OSError()
    for outcome in ("first", "second", Unavailable(), fault):
        resolve(future, outcome)
    assert (future.result(), [each.exc_info[1] for each in caplog.records]) == ("first", [fault])
