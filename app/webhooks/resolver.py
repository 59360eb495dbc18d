"""Makes aiohttp look up receivers' host names with `look_up`."""

import socket

from aiohttp.abc import AbstractResolver, ResolveResult

from app.runtime.lookups import look_up

_NUMERIC = socket.NI_NUMERICHOST | socket.NI_NUMERICSERV


class Resolver(AbstractResolver):
    """Its threads stay few, since aiohttp asks only once at a time for each host and port."""

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_UNSPEC
    ) -> list[ResolveResult]:
        return [
            ResolveResult(
                hostname=host,
                host=socket.getnameinfo(address, _NUMERIC)[0],
                port=port,
                family=found_family,
                proto=protocol,
                flags=socket.AI_NUMERICHOST | socket.AI_NUMERICSERV,
            )
            for found_family, _, protocol, _, address in await look_up(host, port, family)
        ]

    async def close(self) -> None:
        """There is nothing to close, since each thread ends with its lookup."""
