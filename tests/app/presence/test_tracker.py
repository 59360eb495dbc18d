import json
from contextlib import ExitStack

import pytest

from app.db.database import Unavailable
from app.db.expiry import delete_expired
from boardroom.wire.presence import Terms
from tests.app.presence.replicas import site_on
from tests.support.databases import count, run_sql


@pytest.fixture
async def site(database_url):
    async with site_on(database_url) as made:
        yield made


async def online(site, player="ada"):
    """As each replica sees it."""
    return [(await each.sightings([player]))[player].is_online(site.now) for each in site.trackers]


async def test_a_request_counts_here_at_once_and_elsewhere_after_the_next_save(site):
    assert await online(site) == [False, False]
    site.trackers[0].asked("ada")
    assert await online(site) == [True, False]
    await site.wait(14)
    assert await online(site) == [True, True]
    await site.wait(1)
    assert await online(site) == [False, False]


async def test_a_stream_of_requests_is_saved_every_five_seconds_and_its_last_is_not_lost(site):
    for _ in range(18):
        for _ in range(50):
            site.trackers[0].asked("ada")
        last = site.now
        await site.wait(1)
    assert site.stores[0].rows == 4
    await site.wait(20)
    assert (await site.trackers[1].sightings(["ada"]))["ada"].request == last
    idle = site.stores[0].transactions
    await site.wait(20)
    assert (site.stores[0].transactions, site.stores[1].transactions) == (idle, 0)


async def test_open_sockets_cost_one_row_each_however_long_and_busy_they_are(site):
    here, players = site.trackers[0], [f"p{number}" for number in range(600)]
    with ExitStack() as sockets:
        for player in players:
            sockets.enter_context(here.socket(player, accepting=False))
        for _ in range(30):
            here.asked("p0")
            await site.wait(1)
        assert await online(site, "p599") == [True, True]
        assert site.stores[0].rows == 600
        assert site.stores[0].transactions <= 17
    await site.wait(15)
    assert await online(site, "p599") == [False, False]


async def test_a_long_poll_counts_for_as_long_as_it_waits(site):
    with site.trackers[0].long_poll("ada"):
        await site.wait(40)
        assert await online(site) == [True, True]
    await site.wait(15)
    assert await online(site) == [False, False]


async def test_closing_one_of_two_sockets_changes_nothing(site):
    with site.trackers[0].socket("ada", accepting=False):
        for tracker in site.trackers:
            with tracker.socket("ada", accepting=True):
                await site.wait(1)
                assert [await each.accepting() for each in site.trackers] == [{"ada": None}] * 2
        await site.wait(20)
        assert await online(site) == [True, True]
        assert [await each.accepting() for each in site.trackers] == [{}] * 2


async def test_a_bots_terms_are_those_of_its_latest_socket_at_every_replica(site):
    async def most_seats():
        await site.wait(1)
        return [json.loads((await each.accepting())["ada"])["max_seats"] for each in site.trackers]

    with site.trackers[0].socket("ada", accepting=True, terms=Terms(max_seats=2)):
        with site.trackers[0].socket("ada", accepting=True, terms=Terms(max_seats=3)):
            assert await most_seats() == [3, 3]
        assert await most_seats() == [2, 2]


async def test_a_dead_replicas_sockets_end_with_its_lease_and_its_rows_go(site, database_url):
    doomed, other = site.trackers
    with doomed.socket("ada", accepting=True):
        doomed.asked("bob")
        await site.wait(1)
        site.alive.remove(doomed)
        await site.wait(9)
        assert await other.accepting() == {"ada": None}
        await site.wait(6)
        assert (await online(site))[1] is False
        assert await other.accepting() == {}

        site.now += 3_600_000
        await other.forget_dead_replicas()
        await delete_expired(site.database, site.now)
        assert count(database_url, "presence") == count(database_url, "replicas") == 0

        site.alive.append(doomed)  # It was only frozen.
        await site.wait(1)
        assert await online(site) == [True, True]


async def test_everything_is_saved_again_after_a_failure(site, database_url):
    with site.trackers[0].socket("ada", accepting=False):
        await site.wait(1)
        site.stores[0].is_down = True
        with pytest.raises(Unavailable):
            await site.wait(3)
        run_sql(database_url, "DELETE FROM presence")  # As a standby that was behind has it.
        site.stores[0].is_down = False
        await site.wait(1)
        assert await online(site) == [True, True]
