"""Trackers that share a real database, and a clock that the test moves."""

from contextlib import asynccontextmanager

from app.db.database import Database, Unavailable
from app.db.migrate import prepare
from app.db.url import parse_address
from app.presence.store import PresenceStore
from app.presence.tracker import Tracker


class CountingStore(PresenceStore):
    transactions = rows = 0
    is_down = False

    async def save(self, reports, now):
        if self.is_down:
            raise Unavailable
        self.transactions, self.rows = self.transactions + 1, self.rows + len(reports)
        await super().save(reports, now)


class Site:
    def __init__(self, database):
        self.database, self.now = database, 1_800_000_000_000
        self.stores = [CountingStore(database), CountingStore(database)]
        self.trackers = [Tracker(store, lambda: self.now) for store in self.stores]
        self.alive = list(self.trackers)

    async def wait(self, seconds, each=None):
        """Let time pass a second at a time, with a round of saving after each."""
        for _ in range(seconds):
            self.now += 1000
            for tracker in self.alive:
                await tracker.save()
            if each:
                await each()


@asynccontextmanager
async def site_on(url):
    await prepare(address := parse_address(url, None), migrate=True)
    database = Database(address)
    try:
        yield Site(database)
    finally:
        await database.close()
