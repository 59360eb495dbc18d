"""Hearing the other replicas' notices."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from typing import NoReturn

from app.db.database import PATIENCE_SECONDS, is_outage
from app.db.notices import CHANNEL, Notices, from_payload
from app.db.pools import connect_to_postgres
from app.db.url import Postgres

log = logging.getLogger(__name__)

_PING_SECONDS = 5
_RECONNECT_SECONDS = 0.25


async def listen(
    address: Postgres, origin: str, notices: Notices, connected: Callable[[], None]
) -> NoReturn:
    """Listen for ever. `connected` is called after each gap, in which notices may be lost."""

    def on_notify(_connection: object, _pid: int, _channel: str, text: str) -> None:
        if not text.startswith(origin):
            notices.deliver(from_payload(text))

    while True:
        try:
            await _listen_until_cut(address, on_notify, connected)
        except Exception as error:
            if not is_outage(error):
                log.exception("the listener failed")
        await asyncio.sleep(_RECONNECT_SECONDS)


async def _listen_until_cut(
    address: Postgres, on_notify: Callable[..., None], connected: Callable[[], None]
) -> None:
    connection, cut = await connect_to_postgres(address, "boardroom listener"), asyncio.Event()
    try:
        connection.add_termination_listener(lambda _: cut.set())
        async with asyncio.timeout(PATIENCE_SECONDS):
            await connection.add_listener(CHANNEL, on_notify)
        connected()
        while not cut.is_set():
            with suppress(TimeoutError):
                await asyncio.wait_for(cut.wait(), _PING_SECONDS)
            # A connection that only listens would never notice that its peer has gone.
            # The ping repeats LISTEN, so that pg_stat_activity shows what the connection is for.
            await connection.execute(f"LISTEN {CHANNEL}", timeout=PATIENCE_SECONDS)
    finally:
        connection.terminate()
