"""A client's end of `/v1/ws`. Every frame is checked against the AsyncAPI file."""

import asyncio
import itertools
import json
from collections import defaultdict

from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed

from tests.support.schemas import check_frame


class Socket:
    def __init__(self, connection):
        self.connection = connection
        self.frames = []
        self.games = {}
        """The last Game received, by id."""
        self.events = defaultdict(list)
        """The events received, by game id."""
        self._ids = itertools.count(1)

    @classmethod
    async def open(cls, url, **options):
        return cls(await connect(url, proxy=None, max_size=None, ping_interval=None, **options))

    async def drop(self):
        self.connection.transport.abort()
        await self.connection.wait_closed()

    async def send(self, message):
        await self.connection.send(json.dumps(message))

    async def receive(self, seconds=30):
        frame = json.loads(await asyncio.wait_for(self.connection.recv(), seconds))
        check_frame(frame)
        self.frames.append(frame)
        if frame["type"] == "game":
            self.games[frame["game"]["id"]] = frame["game"]
            self.events[frame["game"]["id"]] += frame["events"]
        return frame

    async def until(self, wanted):
        """Read up to the first frame of which `wanted` holds, and return it."""
        while not wanted(frame := await self.receive()):
            pass
        return frame

    async def ask(self, type, **fields):
        """Send a message, and return its `ack` or `error`."""
        id = f"r{next(self._ids)}"
        await self.send({"type": type, "id": id, **fields})
        return await self.until(lambda frame: frame.get("id") == id)

    async def watch(self, game, after=0, **more):
        answer = await self.ask("watch", game=game["id"], after=after, **more)
        assert answer["type"] == "ack", answer

    async def reach(self, game):
        """Read until the stream has caught up with a Game, and return the events so far."""
        while self.games.get(game["id"], {"seq": -1})["seq"] < game["seq"]:
            await self.receive()
        return self.events[game["id"]]

    async def drain(self):
        """Read all that was sent before a ping is answered, and return it."""
        before = len(self.frames)
        await self.send({"type": "ping"})
        await self.until(lambda frame: frame["type"] == "pong")
        return self.frames[before:-1]

    async def closed(self):
        """Read to the end, and return the close code."""
        try:
            while True:
                await self.receive()
        except ConnectionClosed:
            return self.connection.close_code
