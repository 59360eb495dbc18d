"""A later server may add fields, values, events and messages."""

import json

import pytest

from boardroom.client import Refused, Unknown, play
from boardroom.hosting.exec_bot import Program
from tests.boardroom.client.players import Witness, against_the_house, decisions_in, until


def newer(value):
    """JSON with a field more in each object, and with new names for some events and values."""
    if isinstance(value, list):
        return [newer(item) for item in value]
    if not isinstance(value, dict):
        return value
    value = {key: item if key in MAPS else newer(item) for key, item in value.items()}
    for key, old, new in RENAMED:
        if value.get(key) == old:
            value[key] = new
    return value | {"added_later": {"any": [1, None]}}


MAPS = ("shares", "option_choices")
RENAMED = [
    ("type", "shares_bought", "shares_auctioned"),
    ("type", "player_joined", "player_arrived"),
    ("by", "bot", "oracle"),
    ("kind", "human", "team"),
    ("visibility", "public", "friends"),
    ("ruleset", "mergers", "deluxe"),
    ("split", "round_up_100", "by_lot"),
    ("code", "game_not_found", "game_archived"),
]


@pytest.fixture
def later(proxy):
    proxy.edit_answer = lambda _, body: newer(body)
    proxy.edit_message = lambda message: [newer(message), {"type": "notice", "text": "hi"}]
    return proxy


async def test_answers_and_messages_are_read_and_nothing_is_dropped(later, guest):
    ada = await guest(later)
    game = await ada.create_game(3)
    assert (game.visibility, game.seats[0].player.kind) == ("friends", "team")
    assert (game.ruleset, game.options.split) == ("deluxe", "by_lot")
    assert len(await ada.list_rulesets()) == 3
    created, arrived = (await ada.list_events(game.id)).events
    assert created.event.seat_count == 3
    assert isinstance(arrived.event, Unknown)
    assert (arrived.stamp.seq, arrived.event.type) == (2, "player_arrived")
    assert arrived.event.fields["player"] == ada.id
    with pytest.raises(Refused) as refusal:
        await ada.get_game("0")
    assert refusal.value.code == "game_archived"
    async with ada.socket() as socket:
        assert await anext(socket) == Unknown("notice", {"type": "notice", "text": "hi"})
        assert (await anext(socket)).game == game


async def test_a_bot_plays_on_and_still_counts_hidden_holdings(later, server, guest, client_of):
    ada, bot = await guest(later), Witness()
    game_id = await against_the_house(ada, options={"holdings": "hidden"})
    [outcome] = await play(ada, bot, join=[game_id])
    assert (outcome.ending, outcome.faults) == ("finished", 0)
    record = await client_of(server.url).get_record(game_id)
    assert [known.holdings for known, _ in bot.decisions] == [
        known.holdings for known, _ in decisions_in(record, [0])
    ]


async def test_a_program_hears_of_events_that_the_client_does_not_know(
    later, guest, background, tmp_path
):
    ada, heard = await guest(later), tmp_path / "heard"
    program = Program(("sh", "-c", 'head -n 1 >> "$0"', str(heard)))
    background(play(ada, program, join=[await against_the_house(ada)]))
    await until(lambda: later.moves)
    events = json.loads(heard.read_text().splitlines()[0])["events"]
    assert [event["type"] for event in events[:2]] == ["game_created", "player_arrived"]


async def test_a_game_that_cannot_be_read_holds_up_no_other(proxy, guest, background, caplog):
    ada = await guest(proxy)
    odd = await against_the_house(ada)

    def spoil(message):
        if message.get("game", {}).get("id") == odd:
            message["game"]["legal_moves"] = [{"type": "bid"}]
        return [message]

    proxy.edit_message = spoil
    background(play(ada, Witness(), against=["random"]))
    await until(lambda: proxy.moves)
    assert proxy.moves[0]["game"] != odd
    assert f"game {odd}: this version cannot read it" in caplog.text
