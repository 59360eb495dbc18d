"""Chat is for a game's players, and comes back as it was typed."""

from tests.support.callers import ok, refusal
from tests.support.tables import Table

LINES = [
    "  spaces stay  ",
    "two\r\nlines\tand a tab",
    "e\u0301 is not composed, nor \ufb01 taken apart",
    "مرحبا 你好 👩‍👩‍👧‍👦 \u202e",
    "<img src=x onerror=alert(1)> '); DROP TABLE chat; -- \x1b[2J %s {0}",
    '"text":null,"hand":null \\u0000',
    "😀" * 500,
]


async def test_chat_is_stored_exactly_and_only_players_read_it(visitor):
    table = await Table.open(visitor)
    ada, bob = table.players
    seat, spectator = await bob.socket(), await visitor.socket()
    await spectator.watch(table.game, after=table.game["seq"])
    said = [ok(await ada.do("chat", table.game, {"text": line}), 201) for line in LINES]
    assert [event["text"] for event in said] == LINES

    after, game = table.game["seq"], await table.refresh()
    assert await seat.reach(game) == await bob.events(game, after) == said
    muted = [event | {"text": None} for event in said]
    assert await spectator.reach(game) == await visitor.events(game, after) == muted


async def test_a_line_that_cannot_be_stored_is_refused(visitor):
    ada = await visitor.sign_up()
    game = await ada.create()
    for text in ("", " \n", "a" * 501, "nul\0"):
        assert refusal(await ada.do("chat", game, {"text": text})) == (422, "invalid_request")
    assert await ada.read(game) == game


async def test_players_can_talk_after_the_end(visitor):
    table = await Table.open(visitor)
    ada, bob = table.players
    socket = await bob.socket()
    ok(await ada.do("resign", table.game))
    ok(await ada.do("chat", table.game, {"text": "well played"}))
    assert (await socket.reach(await table.refresh()))[-1]["text"] == "well played"


async def test_an_organiser_reads_and_writes_and_the_players_can_tell(visitor):
    organiser, ada = await visitor.sign_up(), await visitor.sign_up()
    socket = await organiser.socket()
    game = ok(await ada.do("join", await organiser.create(host_plays=False)))
    assert game["organiser_chats"]
    ok(await ada.do("chat", game, {"text": "When do we start?"}))
    said = ok(await organiser.do("chat", game, {"text": "Soon"}))
    assert (said["type"], said["player"]) == ("organiser_chat", organiser.id)

    heard = await socket.reach(await ada.read(game))
    for events, texts in (
        (heard, ["When do we start?", "Soon"]),
        (await ada.events(game), ["When do we start?", "Soon"]),
        (await visitor.events(game), [None, None]),
    ):
        assert [event["text"] for event in events if "text" in event] == texts
