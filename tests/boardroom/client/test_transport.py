"""What the client does when a request or a connection fails."""

import itertools
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from boardroom.client import BadAnswer, ClientError, Disconnected, backoff
from tests.boardroom.client.players import against_the_house, own_turn
from tests.boardroom.client.proxies import cut, first, page
from tests.support.ports import own_port


async def test_a_move_whose_answer_is_lost_is_made_once(proxy, guest):
    ada = await guest(proxy)
    game = await own_turn(ada, await against_the_house(ada))
    proxy.edit_answer = first(2, cut, then=proxy.edit_answer)
    made = await ada.make_move(game.id, game.state.move_number, game.legal_moves[0])
    assert len(proxy.asked("/moves")) == 3
    assert made.events[0].event.tile == game.legal_moves[0].tile
    assert made.events[0].stamp.seq == game.seq + 1


async def test_a_game_whose_answer_is_lost_is_created_once(proxy, guest):
    ada = await guest(proxy)
    proxy.edit_answer = first(1, cut, then=proxy.edit_answer)
    game = await ada.create_game(3)
    assert [mine.id for mine in (await ada.list_games(player="me")).items] == [game.id]


async def test_a_line_of_chat_is_sent_again_only_if_it_was_surely_not_said(proxy, guest):
    ada = await guest(proxy)
    game = await ada.create_game(3)
    proxy.intercept = first(1, lambda _: page(429))
    await ada.chat(game.id, "one")
    proxy.edit_answer = first(1, cut, then=proxy.edit_answer)
    with pytest.raises(Disconnected):
        await ada.chat(game.id, "two")
    events = [entry.event async for entry in ada.all_events(game.id)]
    assert [event.text for event in events if event.type == "chat"] == ["one", "two"]


async def test_retry_after_is_waited_out(proxy, client_of):
    proxy.intercept = first(1, lambda _: page(503, retry_after=1))
    await client_of(proxy.url).check_health()
    refused, repeated = proxy.requests
    assert repeated.at - refused.at >= 1


@pytest.mark.parametrize(
    ("header", "least", "most"),
    [
        ("3600", 3600, 3600),
        (format_datetime(datetime.now(UTC) + timedelta(days=2), usegmt=True), 86400, 2 * 86400),
    ],
    ids=["seconds", "date"],
)
async def test_a_wait_longer_than_the_timeout_is_left_to_the_caller(
    proxy, client_of, header, least, most
):
    proxy.intercept = lambda _: page(429, retry_after=header)
    with pytest.raises(ClientError) as refusal:
        await client_of(proxy.url).check_health()
    assert least <= refusal.value.retry_after <= most
    assert len(proxy.requests) == 1


@pytest.mark.parametrize(
    ("answer", "requests"),
    [
        (page(502, retry_after="soon"), 3),
        (page(502, b'{"message": "page-from-the-proxy"}'), 3),
        (page(200), 1),
        (page(200, b"[1]"), 1),
        (page(403), 1),
    ],
    ids=["502", "502 as JSON", "200", "200 as JSON", "403"],
)
async def test_a_proxys_page_is_a_bad_answer_and_is_not_quoted(proxy, client_of, answer, requests):
    proxy.intercept = lambda _: answer
    with pytest.raises(BadAnswer) as failure:
        await client_of(proxy.url, retries=2).list_bots()
    assert (failure.value.code, len(proxy.requests)) == ("bad_answer", requests)
    assert "page-from-the-proxy" not in str(failure.value)


async def test_a_page_does_not_pass_for_a_log_out(proxy, guest):
    ada = await guest(proxy)
    proxy.intercept = lambda _: page(200)
    with pytest.raises(BadAnswer):
        await ada.log_out()
    assert ada.token is not None


async def test_a_problems_words_stay_text(proxy, client_of):
    proxy.edit_answer = lambda _, problem: problem | {"detail": "no\x1b[2J\ngame"}
    with pytest.raises(ClientError) as refusal:
        await client_of(proxy.url).get_game("0")
    assert str(refusal.value) == r"no\x1b[2J\ngame"


async def test_a_closed_port_is_named(client_of):
    url = f"http://127.0.0.1:{own_port()}"
    with pytest.raises(Disconnected, match=f"no answer from {url}: connection refused"):
        await client_of(url).sign_up("ada")


async def test_a_dropped_socket_raises_after_its_news_and_never_just_stops(proxy, guest):
    ada = await guest(proxy)
    game = await ada.create_game(3)
    async with ada.socket() as socket:
        await socket.ping()
        proxy.admit = cut
        with pytest.raises(Disconnected):
            await socket.watch(game.id)
        assert (await anext(socket)).game.id == game.id
        with pytest.raises(Disconnected):
            await anext(socket)
        assert not socket.is_open


async def test_a_socket_that_falls_silent_is_found_by_pings(proxy, guest, monkeypatch):
    monkeypatch.setattr("boardroom.client.socket.PING_SECONDS", 0.3)
    async with (await guest(proxy)).socket() as socket:
        proxy.mute()
        with pytest.raises(Disconnected):
            await anext(socket)


def test_waits_grow_to_a_limit_and_differ():
    waiting, error = backoff.Backoff(), Disconnected("")
    waits = [waiting.after(error) for _ in range(20)]
    assert waits[0] <= backoff.FIRST_SECONDS
    assert all(a <= b for a, b in itertools.pairwise(waits[:4]))
    assert all(backoff.MOST_SECONDS / 2 <= wait <= backoff.MOST_SECONDS for wait in waits[10:])
    assert len({*waits}) == 20
