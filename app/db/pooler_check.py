"""Finding a pooler in transaction mode, through which sessions would fail in silence."""

import asyncio
import secrets
from contextlib import ExitStack, suppress

import asyncpg

from app.db.connector import Connection, Connector
from app.db.faults import in_words
from app.db.url import Postgres
from boardroom.errors import CannotRun

_DIRECT_URL = "BOARDROOM_DATABASE_DIRECT_URL"
_SECONDS_TO_HEAR = 0.5


async def check_pooler(address: Postgres) -> None:
    """A notice sent through the main URL must be heard on the direct one, or else on itself."""
    with ExitStack() as exits:
        sender = await _open(address, exits)
        listener = await _open(address.direct or address, exits)
        try:
            async with asyncio.timeout(10):
                heard = await _carries_a_notice(sender, listener)
                schemas = {await c.fetchval("SELECT current_schema()") for c in (sender, listener)}
        except asyncpg.ReadOnlySQLTransactionError:
            return  # A standby takes no notices, so this cannot be told.
        except (OSError, asyncpg.PostgresError, asyncpg.InterfaceError) as error:
            raise CannotRun(f"cannot use {address.label}: {in_words(error)}") from None
    if not (heard or address.direct):
        raise CannotRun(
            f"{address.label} is behind a pooler in transaction mode, which cannot keep a session;"
            f" also set {_DIRECT_URL}, to a URL that goes round the pooler"
        )
    if not heard:
        raise CannotRun(
            f"{_DIRECT_URL} leads to another database, or to a pooler in transaction mode;"
            f" it must reach {address.label} directly, or through a pooler in session mode"
        )
    if len(schemas) > 1:
        raise CannotRun(f"{_DIRECT_URL} leads to another schema; set search_path on the role")


async def _open(address: Postgres, exits: ExitStack) -> Connection:
    try:
        connection = await Connector(address, pooled=True).open()
    except Exception as error:
        raise CannotRun(f"cannot use {address.label}: {in_words(error)}") from None
    exits.callback(connection.terminate)
    return connection


async def _carries_a_notice(sender: Connection, listener: Connection) -> bool:
    channel, heard = f"boardroom_{secrets.token_hex(8)}", asyncio.Event()
    await listener.add_listener(channel, lambda *_: heard.set())
    await sender.execute(f"NOTIFY {channel}")
    with suppress(TimeoutError):
        await asyncio.wait_for(heard.wait(), _SECONDS_TO_HEAR)
    # However slow the network, a session gets its notices before this answer.
    await listener.execute(f"UNLISTEN {channel}")
    await asyncio.sleep(0)
    return heard.is_set()
