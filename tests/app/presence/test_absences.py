"""When a seat is freed, on a clock that the test moves. `test_live.py` has the wiring."""

import pytest

from app.presence.absences import Absences
from tests.app.presence.replicas import site_on


class Table:
    """Ada waits at it. Replica 0 serves her, and replica 1 sweeps."""

    def __init__(self, site):
        self.site, self.here, self.outages, self.seats = site, site.trackers[0], [], {("g", "ada")}
        self._absences = Absences(
            self, site.trackers[1], self._outages, self._free_seat, lambda: site.now
        )

    async def seats_kept_while_present(self):
        return set(self.seats)

    async def _outages(self):
        return self.outages

    async def _free_seat(self, game, player):
        self.seats.remove((game, player))

    async def wait(self, seconds):
        await self.site.wait(seconds, self._absences.sweep)

    async def seconds_until_freed(self):
        for seconds in range(1, 200):
            await self.wait(1)
            if not self.seats:
                return seconds
        return None

    def go_down(self, seconds):
        self.outages.append((self.site.now, self.site.now + 1000 * seconds))
        self.site.now += 1000 * seconds


@pytest.fixture
async def table(tmp_path):
    async with site_on(f"sqlite:///{tmp_path}/test.db") as site:
        yield Table(site)


async def test_the_seat_is_kept_during_a_socket_and_for_15_seconds_after(table):
    with table.here.socket("ada", accepting=False):
        table.here.asked("ada")
        assert await table.seconds_until_freed() is None
    assert await table.seconds_until_freed() == 15


async def test_a_request_after_the_socket_keeps_it_for_two_minutes(table):
    with table.here.socket("ada", accepting=False):
        await table.wait(20)
    await table.wait(14)
    table.here.asked("ada")
    assert await table.seconds_until_freed() == 120


async def test_someone_never_seen_is_given_two_minutes(table):
    assert await table.seconds_until_freed() == 121


async def test_a_new_seat_is_safe_while_the_request_that_took_it_is_unsaved(table):
    seats, table.seats = table.seats, set()
    with table.here.socket("ada", accepting=False):
        await table.wait(1)
    await table.wait(60)
    table.here.asked("ada")
    table.seats = seats
    table.site.alive.remove(table.here)
    await table.wait(10)
    table.site.alive.append(table.here)
    assert await table.seconds_until_freed() == 110


async def test_time_in_which_the_server_was_down_does_not_count(table):
    table.here.asked("ada")
    await table.wait(30)
    table.go_down(600)
    assert await table.seconds_until_freed() == 90


async def test_after_an_outage_that_is_not_yet_on_record_there_is_time_to_reconnect(table):
    with table.here.socket("ada", accepting=False):
        await table.wait(30)
    table.site.now += 600_000
    assert await table.seconds_until_freed() == 16
