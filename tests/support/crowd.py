"""Many recorded games at once, played by clients who retry as the docs tell them to."""

import asyncio
from itertools import cycle, islice

import httpx

from tests.support.callers import eventually, ok
from tests.support.records import RECORDS, bare
from tests.support.tables import Table


class Crowd:
    def __init__(self, tables):
        self.tables = tables
        self.acknowledged = {table.id: [] for table in tables}
        """The events of each move that got a 200, as its mover saw them."""
        self.failures = 0

    @classmethod
    async def gather(cls, visitor, games):
        records = islice(cycle(RECORDS), games)
        return cls(await asyncio.gather(*(Table.open(visitor, record) for record in records)))

    @property
    def moves(self):
        return sum(map(len, self.acknowledged.values()))

    def play(self, moves):
        """Start on each game's first so many moves."""
        return asyncio.gather(*(self._play(table, moves) for table in self.tables))

    async def make_progress(self, moves):
        target = self.moves + moves

        async def reached():
            return self.moves >= target

        await eventually(reached, 60)

    async def check(self):
        """Every acknowledged move is stored once, as it was acknowledged."""
        for table in self.tables:
            acknowledged = self.acknowledged[table.id]
            assert (await table.refresh())["state"]["move_number"] == len(acknowledged)
            stored = [await player.events(table.game) for player in table.players]
            for move, events in zip(table.record["moves"], acknowledged, strict=False):
                assert stored[move["seat"]][events[0]["seq"] - 1 : events[-1]["seq"]] == events

    async def _play(self, table, moves):
        for number, move in enumerate(table.record["moves"][:moves]):
            while not (reply := await self._try(table, number, move)):
                self.failures += 1
                await asyncio.sleep(0.2)
            self.acknowledged[table.id].append(ok(reply)["events"])

    async def _try(self, table, number, move):
        try:
            reply = await table.players[move["seat"]].move(table.game, number, bare(move))
        except httpx.TransportError:
            return None
        return None if reply.status_code == 503 else reply
