"""A slow query lets a move, and another viewer, get ahead of a viewer who is still loading."""

import asyncio
from contextlib import suppress

from tests.support.tables import Table


class Relay:
    """Stands between a server and its Postgres, and holds up the next query that has a `word`."""

    def __init__(self, port):
        self.port, self.word = port, None
        self.holding, self.released = asyncio.Event(), asyncio.Event()
        self.pipes = []

    async def connect(self, reader, writer):
        back, onward = await asyncio.open_connection("127.0.0.1", self.port)
        self.pipes.append(asyncio.gather(self._pipe(reader, onward), self._pipe(back, writer)))

    async def _pipe(self, reader, writer):
        with suppress(OSError):
            while data := await reader.read(65536):
                if self.word and self.word in data and data.startswith((b"B", b"P")):
                    self.word = None
                    self.holding.set()
                    await self.released.wait()
                writer.write(data)
        writer.close()


async def test_a_viewer_whose_load_is_overtaken_still_gets_the_move(serve, visit, cluster):
    relay = Relay(cluster.port)
    async with await asyncio.start_server(relay.connect, "127.0.0.1", 0) as listener:
        port = listener.sockets[0].getsockname()[1]
        url = cluster.new_database().replace(f":{cluster.port}/", f":{port}/")
        visitor = visit(await asyncio.to_thread(serve, url, cached_games=1))
        table = await Table.open(visitor)
        move, seen = await table.next_move(), table.game["seq"]
        slow, quick = await visitor.socket(), await visitor.socket()
        await (await visitor.sign_up()).create()  # It takes the game's place in the cache.

        relay.word = table.players[0].id.encode()  # Names are read just after the game is.
        watching = asyncio.create_task(slow.watch(table.game, seen))
        await relay.holding.wait()
        await table.step(move)
        await quick.watch(table.game, seen)
        relay.released.set()
        await watching

        assert await slow.reach(table.game) == await visitor.events(table.game, seen)
        visitor.server.kill()
        await asyncio.gather(*relay.pipes)
