"""The network between a browser and its server, as a proxy that a test can break."""

import asyncio
from contextlib import suppress


class Network:
    """It stands in for its server: `browse(caller.on(network))` goes through it."""

    def __init__(self, server):
        self.server = server
        self._refusing = False
        self._flowing = asyncio.Event()
        self._connections = set()

    async def __aenter__(self):
        self._listener = await asyncio.start_server(self._accept, "127.0.0.1", 0)
        self.url = f"http://127.0.0.1:{self._listener.sockets[0].getsockname()[1]}"
        self.restore()
        return self

    async def __aexit__(self, *_):
        self._listener.close()
        self.cut()
        await asyncio.gather(*self._connections, return_exceptions=True)

    def cut(self):
        """Drop every connection, and each new one. The browser knows at once."""
        self._refusing = True
        for task in self._connections:
            task.cancel()

    def stall(self):
        """Keep every connection open, and pass nothing on. The browser is told nothing."""
        self._flowing.clear()

    def restore(self):
        self._refusing = False
        self._flowing.set()

    def _accept(self, reader, writer):
        if self._refusing:
            writer.transport.abort()
            return
        task = asyncio.create_task(self._relay(reader, writer))
        self._connections.add(task)
        task.add_done_callback(self._connections.discard)
        task.add_done_callback(lambda _: writer.transport.abort())

    async def _relay(self, reader, writer):
        with suppress(OSError):
            answers, upstream = await asyncio.open_connection("127.0.0.1", self.server.port)
            try:
                await asyncio.gather(self._pump(reader, upstream), self._pump(answers, writer))
            finally:
                upstream.transport.abort()

    async def _pump(self, reader, writer):
        with suppress(OSError):
            while data := await reader.read(65536):
                await self._flowing.wait()
                writer.write(data)
                await writer.drain()
        await self._flowing.wait()
        writer.close()
