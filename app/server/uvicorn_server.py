"""Running one process of the server on a socket that is already bound."""

import asyncio
import gc
import logging
import os
import signal
import socket
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress

import uvicorn

from app.runtime.limits import MAX_BODY_BYTES
from app.runtime.logs import start_logging
from app.server.application import application
from app.server.replica import Replica
from app.server.uvicorn_protocols import HttpProtocol, SocketProtocol
from app.settings import Settings

log = logging.getLogger(__name__)

# After SIGTERM. A request gives up on the database sooner than the first of these.
_SECONDS_FOR_SOCKETS = 4.2
_SECONDS_FOR_REQUESTS = 4
SECONDS_TO_EXIT = 9


class _Server(uvicorn.Server):
    def __init__(self, settings: Settings) -> None:
        self._replica = Replica(settings)
        self._drain_seconds = settings.drain_seconds
        self._app = application(self._replica)
        config = uvicorn.Config(
            self._app,
            http=HttpProtocol,
            ws=SocketProtocol,
            lifespan="on",
            workers=1,  # Or uvicorn would parse WEB_CONCURRENCY, and crash if that is empty.
            log_config=None,
            access_log=False,
            server_header=False,
            proxy_headers=bool(settings.trusted_proxies),
            forwarded_allow_ips=list(_in_both_forms(settings.trusted_proxies)),
            backlog=4096,
            # Longer than a proxy's usual 60 s, or a request may meet a closing connection.
            timeout_keep_alive=75,
            timeout_graceful_shutdown=_SECONDS_FOR_REQUESTS,
            ws_max_size=MAX_BODY_BYTES,
            ws_ping_interval=settings.ping_seconds,
            ws_ping_timeout=settings.ping_seconds,
            ws_per_message_deflate=False,  # It would double an idle socket's memory.
        )
        super().__init__(config)

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        # Full collections would pause everyone for a second while thousands of sockets connect.
        gc.freeze()
        gc.set_threshold(50_000, 10, 10)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        log.info("stopping")
        await self._drain()
        # If stopping hangs, exit anyway. Whatever was acknowledged is in the database already.
        last_resort = threading.Timer(SECONDS_TO_EXIT, os._exit, [0])
        last_resort.daemon = True
        last_resort.start()
        for server in self.servers:
            server.close()
        self._replica.wind_down()
        await self._app.wind_down(_SECONDS_FOR_SOCKETS)
        await super().shutdown(sockets)

    async def _drain(self) -> None:
        """Serve on while `/readyz` fails, so that a load balancer can stop sending requests."""
        self._replica.monitor.is_stopping = True
        until = time.monotonic() + self._drain_seconds
        while time.monotonic() < until and not self.force_exit:
            await asyncio.sleep(0.1)


def run(settings: Settings, listening: socket.socket) -> None:
    start_logging(settings.log_level)
    _allow_many_sockets()
    server = _Server(settings)
    # uvicorn raises a stop signal again once it has stopped. That should not look like a failure.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: setattr(server, "should_exit", True))
    server.run([listening])


def _in_both_forms(networks: Iterable[str]) -> Iterator[str]:
    """On a port that takes IPv6 too, an IPv4 peer's address is `::ffff:` and then its own."""
    for network in networks:
        yield network
        if "." in network and ":" not in network:
            address, bits = network.split("/")
            yield f"::ffff:{address}/{96 + int(bits)}"


def _allow_many_sockets() -> None:
    """The usual soft limit of 1,024 open files is far too few."""
    with suppress(ImportError, OSError, ValueError):
        import resource

        hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        resource.setrlimit(resource.RLIMIT_NOFILE, (hard, hard))
