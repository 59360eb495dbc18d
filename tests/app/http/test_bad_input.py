"""Input as people really send it is understood. Bad input is named, and changes nothing."""

import asyncio
import json

import pytest

from tests.support.callers import ok, refusal
from tests.support.records import RECORDS
from tests.support.tables import Table

DECK = RECORDS[0]["deck"]


@pytest.mark.parametrize(
    ("encoding", "content_type"),
    [
        ("utf-8", "application/x-www-form-urlencoded"),
        ("utf-8-sig", "text/plain"),
        ("utf-16", "application/json"),
        ("utf-16-be", "application/json; charset=utf-16"),
    ],
)
async def test_a_body_is_json_however_it_was_saved(visitor, encoding, content_type):
    body = '\r\n{\r\n  "name": " Zoë ",\r\n  "kind": "Bot"\r\n}\r\n'.encode(encoding)
    made = ok(
        await visitor.post("/v1/players", content=body, headers={"content-type": content_type})
    )
    assert (made["name"], made["kind"]) == ("Zoë", "bot")


async def test_words_may_have_any_case_and_spaces_around_them(visitor):
    ada = await visitor.sign_up()
    loose_deck = [f" {tile[:-1]}-{tile[-1].lower()}" for tile in DECK]
    game = await ada.create(2.0, ruleset=" Classic ", bots=["RANDOM "], deck=loose_deck)
    exact = await ada.create(2, ruleset="classic", bots=["random"], deck=DECK)
    assert (game["ruleset"], game["state"]) == ("classic", exact["state"])


NEW_GAMES = [
    ({}, "seats"),
    ({"seats": 1}, "seats"),
    ({"seats": 7}, "seats"),
    ({"seats": 2.5}, "seats"),
    ({"seats": True}, "seats"),
    ({"seats": 10**30}, "seats"),
    ({"seats": 2, "seat": 2}, "seat"),
    ({"seats": 2, "ruleset": "chess"}, "ruleset"),
    ({"seats": 2, "ruleset": "\0"}, "ruleset"),
    ({"seats": 2, "options": {"split": "thirds"}}, "options.split"),
    ({"seats": 2, "options": {"speed": "fast"}}, "options.speed"),
    ({"seats": 2, "bots": ["nobody"]}, "bots[0]"),
    ({"seats": 2, "bots": ["random", "random"]}, "bots"),
    ({"seats": 2, "deck": DECK[1:]}, "deck"),
    ({"seats": 2, "deck": [DECK[1], *DECK[1:]]}, "deck"),
    ({"seats": 2, "deck": ["13A", *DECK[1:]]}, "deck[0]"),
    ({"seats": 2, "first_seat": 2}, "first_seat"),
    ({"seats": 2, "visibility": "secret"}, "visibility"),
    ({"seats": 2, "clock": {"move_seconds": 0}}, "clock.move_seconds"),
    ({"seats": 2, "clock": {"move_seconds": 14 * 86400 + 1}}, "clock.move_seconds"),
    ({"seats": 2, "rated": "yes"}, "rated"),
]
MOVES = [
    ({"move": {"type": "buy"}}, "move_number"),
    ({"move_number": -1, "move": {"type": "buy"}}, "move_number"),
    ({"move_number": 2**31, "move": {"type": "buy"}}, "move_number"),
    ({"move_number": 0, "move": "3C"}, "move"),
    ({"move_number": 0, "move": {"type": "pass"}}, "move.type"),
    ({"move_number": 0, "move": {"type": "place"}}, "move.tile"),
    ({"move_number": 0, "move": {"type": "place", "tile": "3Z"}}, "move.tile"),
    ({"move_number": 0, "move": {"type": "buy", "count": 1}}, "move.count"),
    ({"move_number": 0, "move": {"type": "dispose", "sell": -1}}, "move.sell"),
]
NAMES = ["", " \u200b ", "a" * 41, "two\nlines", "\x1b[2J", "\0", "\ud800", "\u202eada", 7, None]
QUERIES = [
    ("/v1/games", "status", "lost"),
    ("/v1/games", "ruleset", "\0"),
    ("/v1/games", "limit", 0),
    ("/v1/games", "limit", 101),
    ("/v1/games", "cursor", "'; DROP TABLE games"),
    ("/v1/leaderboard", "cursor", "\0"),
    ("/v1/leaderboard", "kind", "alien"),
    ("/v1/games/{}", "at", 1),
    ("/v1/games/{}", "at", 10**30),
    ("/v1/games/{}", "previews", "perhaps"),
    ("/v1/games/{}/events", "after", -1),
    ("/v1/games/{}/events", "after", 2**63),
    ("/v1/games/{}/events", "wait", 61),
    ("/v1/games/{}/events", "wait", "nan"),
]


def field_at_fault(reply):
    assert refusal(reply) == (422, "invalid_request")
    problem = reply.json()
    assert problem["detail"].startswith(problem["field"])
    return problem["field"]


async def test_a_bad_new_game_names_its_field_and_makes_no_game(visitor):
    ada = await visitor.sign_up()
    for body, field in NEW_GAMES:
        assert field_at_fault(await ada.post("/v1/games", body)) == field
    assert ok(await ada.get("/v1/games", player="me"))["items"] == []


async def test_a_malformed_move_names_its_field_over_http_and_the_socket(visitor):
    table = await Table.open(visitor)
    socket, before = await table.mover.socket(), await table.refresh()
    for body, field in MOVES:
        reply = await table.mover.do("moves", table.game, body)
        assert field_at_fault(reply) == field
        assert (await socket.ask("move", game=table.id, **body))["problem"] == reply.json()
    assert await table.refresh() == before


async def test_a_name_must_be_one_visible_line(visitor):
    for name in NAMES:
        reply = await visitor.post("/v1/players", content=json.dumps({"name": name}))
        assert field_at_fault(reply) == "name"


async def test_a_bad_query_names_its_parameter(visitor):
    table = await Table.open(visitor)
    for path, name, value in QUERIES:
        assert field_at_fault(await visitor.get(path.format(table.id), **{name: value})) == name


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"", "JSON object"),
        (b"[]", "JSON object"),
        (b"{name: 'ada'}", "line 1, column 2"),
        (b'{"name": "ada"} x', "more text follows"),
        (b'{"name": "a", "name": "b"}', "given twice"),
        (b'{"name": NaN}', "NaN"),
        (b'{"name": "\xe9"}', "UTF-8"),
        (b'{"name": %s}' % (b"9" * 5000), "digits"),
        (b'{"name": %s}' % (b"[" * 16 + b"]" * 16), "16 deep"),
        (b"[" * 60_000, "16 deep"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
async def test_a_body_that_is_no_json_object_says_why(visit, shared_server, body, cause):
    reply = await visit(shared_server("sqlite")).post("/v1/players", content=body)
    assert refusal(reply) == (422, "invalid_request")
    assert cause in reply.json()["detail"]


async def test_odd_ids_are_simply_not_found(visitor):
    for odd in ("%00", "%ff", "x" * 5000, "'%20OR%201=1"):
        assert refusal(await visitor.get(f"/v1/games/{odd}")) == (404, "game_not_found")
        assert refusal(await visitor.get(f"/v1/players/{odd}")) == (404, "player_not_found")
        assert refusal(await visitor.get(f"/v1/rulesets/{odd}")) == (404, "ruleset_not_found")


async def test_the_frameworks_own_refusals_are_problem_documents(visitor):
    assert refusal(await visitor.get("/v1/nothing")) == (404, "not_found")
    reply = await visitor.call("PUT", "/v1/me")
    assert refusal(reply) == (405, "method_not_allowed")
    assert reply.headers["allow"] == "GET, PATCH, DELETE"


async def test_a_bad_authorization_header_is_not_taken_for_a_spectator(visitor):
    for header in ("Basic YTpi", "Bearer", "Bearer nonsense", "br_token"):
        reply = await visitor.get("/v1/games", headers={"Authorization": header})
        assert refusal(reply) == (401, "unauthenticated")


POST = b"POST /v1/players HTTP/1.1\r\nHost: x\r\n"


@pytest.mark.parametrize(
    ("request_so_far", "status"),
    [
        (POST + b"Content-Length: 65537\r\n\r\n", 413),
        (POST + b"Transfer-Encoding: chunked\r\n\r\nfffff\r\n" + b" " * 65537, 413),
        (POST + b"Content-Length: " + b"9" * 5000 + b"\r\n\r\n", 400),
        (POST + b"Content-Length: -1\r\n\r\n", 400),
        (POST + b"X: " + b"x" * 70_000, 400),
        (b"hello\r\n\r\n", 400),
    ],
    ids=["declared", "chunked", "endless length", "negative length", "long head", "not HTTP"],
)
async def test_a_request_is_refused_before_it_has_ended(shared_server, request_so_far, status):
    reader, writer = await asyncio.open_connection("127.0.0.1", shared_server("sqlite").port)
    writer.write(request_so_far)
    head = await reader.readuntil(b"\r\n\r\n")
    writer.transport.abort()
    assert head.startswith(b"HTTP/1.1 %d " % status)
    assert b"application/problem+json" in head


async def test_a_body_of_exactly_the_limit_is_taken(visitor):
    ok(await visitor.post("/v1/players", content=b'{"name": "ada"}'.ljust(64 * 1024)), 201)


async def test_an_empty_parameter_is_one_left_out(visitor):
    game = await (await visitor.sign_up()).create()
    page = ok(await visitor.get("/v1/games?status=&ruleset=&player=&cursor=&limit="))
    assert page["items"][0]["id"] == game["id"]
    ok(await visitor.get("/v1/leaderboard?kind=Bot&cursor="))
