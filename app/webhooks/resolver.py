"""Looking up receivers' host names, apart from every other lookup in the process."""

import asyncio
import socket
import threading
from concurrent.futures import Future

from aiohttp.abc import AbstractResolver, ResolveResult

_NUMERIC = socket.NI_NUMERICHOST | socket.NI_NUMERICSERV


class Resolver(AbstractResolver):
    """Gives each lookup its own thread, which the process does not wait for when it exits.

    A lookup that hangs cannot be cancelled. In the event loop's small pool, two of them would keep
    the database's host from being looked up. The threads stay few, since aiohttp asks only once at
    a time for each host and port.
    """

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_UNSPEC
    ) -> list[ResolveResult]:
        found = Future[list[ResolveResult]]()
        found.set_running_or_notify_cancel()

        def look_up() -> None:
            try:
                found.set_result(_addresses(host, port, family))
            except Exception as error:
                found.set_exception(error)

        threading.Thread(target=look_up, name="webhook lookup", daemon=True).start()
        return await asyncio.wrap_future(found)

    async def close(self) -> None:
        """There is nothing to close, since each thread ends with its lookup."""


def _addresses(host: str, port: int, wanted: socket.AddressFamily) -> list[ResolveResult]:
    return [
        ResolveResult(
            hostname=host,
            host=socket.getnameinfo(address, _NUMERIC)[0],
            port=port,
            family=family,
            proto=protocol,
            flags=socket.AI_NUMERICHOST | socket.AI_NUMERICSERV,
        )
        for family, _, protocol, _, address in socket.getaddrinfo(
            host, port, wanted, socket.SOCK_STREAM
        )
    ]
