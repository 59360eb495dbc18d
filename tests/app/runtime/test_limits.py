"""Rates and quotas, at their defaults."""

import asyncio

import pytest
from uvicorn.middleware.proxy_headers import _TrustedHosts
from websockets.exceptions import InvalidStatus

from app.runtime.limits import Limits, Rate
from app.server.uvicorn_server import _in_both_forms
from boardroom.wire.problems import Refusal
from tests.support.callers import PASSWORD, ok, refusal
from tests.support.metrics import figure, until_sockets_are
from tests.support.tables import Table

DEFAULTS = Limits(enabled=True)


@pytest.fixture
def limited(serve, visit):
    """A caller at a server with its limits on, which takes this test for its proxy."""
    return visit(serve(rate_limits="on", trusted_proxies="127.0.0.0/8"))


async def allowed_in_a_row(request, most=5000):
    """How many requests succeed or fail for other reasons, before one is told to wait."""
    for count in range(most):
        if (reply := await request()).status_code == 429:
            assert refusal(reply) == (429, "rate_limited")
            assert int(reply.headers["retry-after"]) == reply.json()["retry_after"] >= 1
            return count
    raise AssertionError("there is no limit")


def sign_up_from(caller, address):
    return lambda: caller.post("/v1/players", {"name": "a"}, headers={"X-Forwarded-For": address})


@pytest.mark.impatient
async def test_thirty_people_behind_one_address_make_accounts_and_log_in_at_once(limited):
    async def arrive():
        player = await limited.new_account()
        ok(await limited.post("/v1/tokens", {"username": player.username, "password": PASSWORD}))
        return await player.socket()

    assert len(await asyncio.gather(*(arrive() for _ in range(30)))) == 30


async def test_a_trusted_proxy_gives_the_real_address(limited):
    assert await allowed_in_a_row(sign_up_from(limited, "2001:db8::1")) >= 100
    for same in ("2001:db8::2", "192.0.2.9, 2001:db8::1"):
        assert await allowed_in_a_row(sign_up_from(limited, same)) <= 1
    ok(await sign_up_from(limited, "192.0.2.1")())


def test_an_ipv4_proxy_is_known_on_a_port_that_takes_ipv6_too():
    trusted = _TrustedHosts(list(_in_both_forms(["10.1.0.0/16", "::1/128"])))
    peers = ["10.1.2.3", "::ffff:10.1.2.3", "::1", "::ffff:10.2.0.1"]
    assert [peer in trusted for peer in peers] == [True, True, True, False]


async def test_anyone_elses_word_for_an_address_is_ignored(serve, visit):
    visitor = visit(serve(rate_limits="on"))
    await allowed_in_a_row(sign_up_from(visitor, "192.0.2.1"))
    assert await allowed_in_a_row(sign_up_from(visitor, "192.0.2.2")) <= 1


async def test_guessing_is_limited_alike_for_real_and_made_up_usernames(limited):
    ada = await limited.new_account()
    login = {"username": ada.username, "password": PASSWORD}
    for reply in await asyncio.gather(*(limited.post("/v1/tokens", login) for _ in range(12))):
        ok(reply)
    for username in (ada.username, "nobody"):
        guess = {"username": username, "password": "a wrong guess"}
        assert await allowed_in_a_row(lambda body=guess: limited.post("/v1/tokens", body)) == 10


async def test_one_players_rates_hold_up_no_other(limited):
    table = await Table.open(limited)
    ada, bob = table.players
    assert await allowed_in_a_row(lambda: ada.do("chat", table.game, {"text": "hi"})) >= 20
    assert await allowed_in_a_row(lambda: ada.call("PATCH", "/v1/me", {"name": "a"})) >= 10
    ok(await bob.do("chat", table.game, {"text": "hi"}))

    socket = await ada.socket()
    for _ in range(1500):
        await socket.send({"type": "ping"})
    refused = await socket.until(lambda frame: frame["type"] == "error")
    assert (refused["problem"]["code"], refused["problem"]["retry_after"]) == ("rate_limited", 1)
    ok(await bob.get("/v1/me"))


async def test_open_games_and_watches_have_quotas(limited):
    ada, bob = await limited.sign_up(), await limited.sign_up()
    games = [await ada.create() for _ in range(DEFAULTS.open_games)]
    assert refusal(await ada.post("/v1/games", {"seats": 2})) == (409, "too_many_games")
    games += [await bob.create() for _ in range(DEFAULTS.watches + 1 - len(games))]
    assert refusal(await ada.do("join", games[-1])) == (409, "too_many_games")

    socket = await limited.socket()
    for game in games[:-1]:
        await socket.watch(game)
    refused = await socket.ask("watch", game=games[-1]["id"])
    assert refused["problem"]["code"] == "too_many_watches"

    ok(await ada.do("cancel", games[0]))
    ok(await ada.do("join", games[-1]))


async def test_a_player_has_a_quota_of_sockets(limited):
    ada = await limited.sign_up()
    sockets = [await ada.socket() for _ in range(20)]
    with pytest.raises(InvalidStatus) as refused:
        await ada.connect()
    assert refused.value.response.status_code == 429
    assert "Retry-After" in refused.value.response.headers

    await sockets[0].drop()
    await until_sockets_are(ada, 19)
    await ada.socket()


async def test_a_caller_who_stops_half_way_is_let_go(visit, shared_server):
    server = shared_server("sqlite")

    async def stall(sent):
        reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
        writer.write(sent)
        answer = await asyncio.wait_for(reader.read(20), 30)
        writer.transport.abort()
        return answer

    head = b"POST /v1/players HTTP/1.1\r\nHost: x\r\nContent-Length: 9\r\n"
    socket = await visit(server).connect()
    answers = await asyncio.gather(stall(b""), stall(head), stall(head + b"\r\n{"))
    assert [answer[:12] for answer in answers] == [b"", b"", b"HTTP/1.1 408"]
    assert (await socket.receive())["problem"]["code"] == "too_slow"
    assert await socket.closed() == 1008


async def test_the_cache_of_games_is_bounded_and_nothing_depends_on_it(serve, visit):
    visitor = visit(serve(cached_games=2))
    tables = [await Table.open(visitor) for _ in range(5)]
    for table in tables * 2:
        await table.step()
    assert await figure(visitor, "games_cached") == 2
    assert await figure(visitor, "games_followed") == 0


def test_a_rate_refills_while_its_caller_waits_as_told(monkeypatch):
    now = 0
    monkeypatch.setattr("app.runtime.limits.time.monotonic", lambda: now)
    rate = Rate("tries", burst=2, per_minute=6)
    for _ in range(2):
        rate.spend("ada")
    for _ in range(3):
        with pytest.raises(Refusal) as refused:
            rate.spend("ada")
        assert refused.value.problem.retry_after == 10
        now += 10
        rate.spend("ada")
