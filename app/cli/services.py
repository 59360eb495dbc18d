"""Running a command on a live database, through the same services as the server."""

from __future__ import annotations

import asyncio
import json
import sys
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import TYPE_CHECKING, Protocol, TypeVar

from boardroom.errors import CannotRun
from boardroom.safe_text import printable
from boardroom.wire.problems import Refusal
from engine import Malformed, dump

if TYPE_CHECKING:
    from app.players.auth import Admin
    from app.server.replica import Replica

T = TypeVar("T")
Item_co = TypeVar("Item_co", covariant=True)

_PAGE = 100


class Page(Protocol[Item_co]):
    @property
    def items(self) -> tuple[Item_co, ...]: ...
    @property
    def next_cursor(self) -> str | None: ...


def on_a_replica(url: str | None, work: Callable[[Replica], Awaitable[T]]) -> T:
    from app.cli.configuration import configure
    from app.db.database import Unavailable
    from app.db.migrate import prepare
    from app.server.replica import Replica

    async def run() -> T:
        settings, address = configure(database_url=url)
        await prepare(address, migrate=False)
        replica = Replica(settings)
        try:
            return await work(replica)
        except (Refusal, Malformed) as refusal:
            if isinstance(refusal, Unavailable) and (fault := replica.database.condition.fault):
                raise CannotRun(f"cannot use {address.label}: {fault.value}") from None
            raise CannotRun(refusal) from None
        finally:
            await replica.stop()

    return asyncio.run(run())


def as_operator(url: str | None, work: Callable[[Replica, Admin], Awaitable[T]]) -> T:
    from app.players.auth import COMMAND

    return on_a_replica(url, lambda replica: work(replica, COMMAND))


def fail_if_any_was_damaged() -> None:
    """For a command that passes over damaged games. Each has been named on stderr."""
    from app.runtime import damage

    if damage.was_met():
        raise CannotRun("all was done, except for the damaged games")


async def items_of(
    read: Callable[[str | None, int], Awaitable[Page[T]]], most: int = sys.maxsize
) -> AsyncIterator[T]:
    """`read` takes a cursor and the size of a page."""
    cursor = None
    while most > 0:
        page = await read(cursor, min(most, _PAGE))
        for item in page.items:
            yield item
        cursor = page.next_cursor
        most = most - len(page.items) if cursor else 0


def show(value: object, line: str, *, as_json: bool) -> None:
    print(json.dumps(dump(value)) if as_json else printable(line))
