"""Running a command on a live database, through the same services as the server."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, TypeVar

from boardroom.errors import CannotRun
from boardroom.wire.problems import Refusal

if TYPE_CHECKING:
    from app.server.replica import Replica

T = TypeVar("T")


def on_a_replica(url: str | None, work: Callable[[Replica], Awaitable[T]]) -> T:
    from app.cli.configuration import configure
    from app.db.migrate import prepare
    from app.server.replica import Replica

    async def run() -> T:
        settings, address = configure(database_url=url)
        await prepare(address, migrate=False)
        replica = Replica(settings)
        try:
            return await work(replica)
        except Refusal as refusal:
            raise CannotRun(refusal) from None
        finally:
            await replica.stop()

    return asyncio.run(run())
