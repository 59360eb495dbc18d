"""Hearing the other replicas' notices."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NoReturn

from app.db.connector import Connector
from app.db.database import TIMEOUT_SECONDS, Database, Unavailable
from app.db.faults import fault_of
from app.db.notices import CHANNEL, Notices, from_payload

log = logging.getLogger(__name__)

_PING_SECONDS = 1
_RECONNECT_SECONDS = 0.25


async def listen(database: Database, notices: Notices, connected: Callable[[], None]) -> NoReturn:
    """Listen for ever. `connected` is called after each gap, in which notices may be lost."""

    def on_notify(_connection: object, _pid: int, _channel: str, text: str) -> None:
        if not text.startswith(database.origin):
            notices.deliver(from_payload(text))

    assert database.direct
    while True:
        try:
            await _listen_until_cut(database, database.direct, on_notify, connected)
        except Exception as error:
            if not (isinstance(error, Unavailable) or fault_of(error)):
                log.exception("the listener failed")
        await asyncio.sleep(_RECONNECT_SECONDS)


async def _listen_until_cut(
    database: Database,
    connector: Connector,
    on_notify: Callable[..., None],
    connected: Callable[[], None],
) -> None:
    connection = await database.attempt(partial(connector.open, "boardroom listener"))
    cut = asyncio.Event()
    try:
        connection.add_termination_listener(lambda _: cut.set())
        async with asyncio.timeout(TIMEOUT_SECONDS):
            await connection.add_listener(CHANNEL, on_notify)
        connected()
        while connector.is_usable(connection):
            # A connection that only listens would never notice that its peer has gone.
            # The ping repeats LISTEN, so that pg_stat_activity shows what the connection is for.
            await connection.execute(f"LISTEN {CHANNEL}", timeout=TIMEOUT_SECONDS)
            with suppress(TimeoutError):
                await asyncio.wait_for(cut.wait(), _PING_SECONDS)
    finally:
        connection.terminate()
