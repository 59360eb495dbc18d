"""Sending one GET again and again, from a process of its own and at little cost."""

import asyncio
import multiprocessing
import re
import time
from concurrent.futures import ProcessPoolExecutor
from typing import NamedTuple

from tests.support.servers import Server

_PATIENCE_SECONDS = 30


class Reply(NamedTuple):
    status: int
    """0 if none came."""
    sent_at: float
    """Seconds into the flood."""
    seconds: float


async def flood(server: Server, path: str, seconds: float, rate: float | None) -> list[Reply]:
    """So many a second, whatever becomes of them. With no rate, as many as 8 clients can."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as process:
        return await asyncio.wrap_future(process.submit(_run, server.port, path, seconds, rate))


def _run(port: int, path: str, seconds: float, rate: float | None) -> list[Reply]:
    return asyncio.run(_Flood(port, path).run(seconds, rate))


class _Flood:
    def __init__(self, port: int, path: str) -> None:
        self._port, self._request = port, f"GET {path} HTTP/1.1\r\nhost: flood\r\n\r\n".encode()
        self._idle: list[tuple[asyncio.StreamReader, asyncio.StreamWriter]] = []
        self._replies: list[Reply] = []
        self._began = time.perf_counter()

    def _clock(self) -> float:
        return time.perf_counter() - self._began

    async def run(self, seconds: float, rate: float | None) -> list[Reply]:
        async def one_after_another() -> None:
            while self._clock() < seconds:
                await self._ask(self._clock())

        async with asyncio.TaskGroup() as tasks:
            for number in range(int(seconds * rate) if rate else 8):
                if rate and (early := number / rate - self._clock()) > 0:
                    await asyncio.sleep(early)
                tasks.create_task(self._ask(number / rate) if rate else one_after_another())
        return self._replies

    async def _ask(self, due: float) -> None:
        try:
            async with asyncio.timeout(_PATIENCE_SECONDS):
                opening = asyncio.open_connection
                reader, writer = (
                    self._idle.pop() if self._idle else await opening("127.0.0.1", self._port)
                )
                writer.write(self._request)
                head = await reader.readuntil(b"\r\n\r\n")
                await reader.readexactly(int(re.findall(rb"content-length: (\d+)", head)[0]))
            self._idle.append((reader, writer))
            status = int(head[9:12])
        except (OSError, asyncio.IncompleteReadError):
            status = 0
        self._replies.append(Reply(status, due, self._clock() - due))
