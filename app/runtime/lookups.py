"""Looking up the names of other people's servers, apart from the database's."""

import asyncio
import socket
import threading
from concurrent.futures import Future
from typing import Any


async def look_up(
    host: str, port: int, family: socket.AddressFamily = socket.AF_UNSPEC
) -> list[tuple[socket.AddressFamily, socket.SocketKind, int, str, Any]]:
    """`getaddrinfo` in a thread of its own, which the process does not wait for when it exits.

    A lookup that hangs cannot be cancelled. In the event loop's small pool, two of them would keep
    the database's host from being looked up.
    """
    found = Future[Any]()
    found.set_running_or_notify_cancel()

    def work() -> None:
        try:
            found.set_result(socket.getaddrinfo(host, port, family, socket.SOCK_STREAM))
        except Exception as error:
            found.set_exception(error)

    threading.Thread(target=work, name="lookup", daemon=True).start()
    return list(await asyncio.wrap_future(found))
