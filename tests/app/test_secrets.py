"""Hands, the deck, hidden holdings and tokens never reach anyone who may not have them."""

import json
import re

import pytest

import engine
from tests.support.callers import PASSWORD, ok, refusal
from tests.support.records import PRINTED_EDITIONS, covering
from tests.support.schemas import OPERATIONS
from tests.support.tables import Table

RECORD = covering("3_way_merger", ruleset="too-big-to-fail")


def tiles_in(*values):
    return set(re.findall(r'"(\d{1,2}[A-I])"', json.dumps(values)))


async def test_no_route_or_frame_shows_a_tile_that_the_caller_may_not_know(visitor):
    table = await Table.open(visitor, RECORD)
    viewers = [visitor, *table.players]
    sockets = [await viewer.socket() for viewer in viewers]
    await sockets[0].watch(table.game)
    for _ in range(5):
        game = await table.play(20)
        state = game["state"]
        public = tiles_in(state["chains"], state["loose_tiles"], state["discarded_tiles"])
        for viewer, socket in zip(viewers, sockets, strict=True):
            await socket.reach(game)
            seen = await viewer.read(game, previews="true")
            past = await viewer.read(game, at=table.number - 7)
            listed = ok(await viewer.get("/v1/games", player=table.players[0].id))
            told = tiles_in(seen, past, listed, socket.frames, await viewer.events(game))
            assert told == public | tiles_in(seen["state"]["hand"])


async def test_hidden_holdings_and_hands_are_shown_only_at_the_end(visitor):
    table = await Table.open(visitor, RECORD, options={"holdings": "hidden"})

    async def known(viewer, field):
        players = (await viewer.read(table.game))["state"]["players"]
        return [player["seat"] for player in players if player[field] is not None]

    await table.play(30)
    assert await known(table.players[1], "cash") == await known(table.players[1], "shares") == [1]
    assert await known(visitor, "cash") == await known(table.players[1], "hand") == []
    assert refusal(await table.mover.get(f"/v1/games/{table.id}/record"))[0] == 409
    assert refusal(await table.mover.get(f"/v1/games/{table.id}/net-worth"))[0] == 409
    so_far = await visitor.events(table.game)

    await table.play()
    everyone = list(range(RECORD["players"]))
    assert await known(visitor, "cash") == await known(visitor, "hand") == everyone
    assert (await visitor.events(table.game))[: len(so_far)] == so_far


async def test_an_aborted_game_keeps_its_secrets(visitor):
    ada = await visitor.sign_up()
    game = ok(await ada.do("resign", await ada.create(3, bots=["random", "random"])))
    assert game["status"] == "aborted"
    assert refusal(await visitor.get(f"/v1/games/{game['id']}/record")) == (
        409,
        "game_not_finished",
    )
    for shown in (await visitor.read(game), await visitor.read(game, at=0)):
        assert [player["hand"] for player in shown["state"]["players"]] == [None] * 3


async def test_each_game_gets_its_own_shuffle(visitor):
    hands = set()
    for _ in range(5):
        table = await Table.open(visitor)
        hands.add(frozenset(tiles_in(table.game["state"]["hand"])))
    assert len(hands) == 5


async def test_neither_the_database_nor_the_log_holds_a_token_or_a_password(serve, visit, tmp_path):
    server = serve(log_level="debug")
    visitor = visit(server)
    ada, bob = await visitor.new_account(), await visitor.sign_up()
    table = await Table.seat([ada, bob], visibility="private")
    invite = table.game["invite"]
    await (await visitor.socket()).watch(table.game, invite=invite)
    await visitor.get(
        f"/v1/games/{ada.token}", token=ada.token, headers={"X-Request-Id": ada.token}
    )
    await ada.post("/v1/tokens", {"username": ada.username, "password": PASSWORD})
    await ada.socket()
    await table.play(4)

    stored = b"".join(path.read_bytes() for path in tmp_path.glob("test.db*")).decode("latin-1")
    assert ada.id in stored
    assert [secret for secret in (ada.token, bob.token, PASSWORD) if secret in stored] == []
    assert table.id in server.log
    assert [secret for secret in (ada.token, PASSWORD, invite) if secret in server.log] == []
    assert tiles_in(*map(json.loads, server.log.splitlines())) == set()


def with_another_future(record, state):
    """The record with other tiles left in its deck, so that the bank would draw another column."""
    rest = state.deck[state.drawn :]
    far = max(rest, key=lambda tile: abs(tile.column - rest[0].column))
    others = [tile for tile in reversed(rest) if tile != far]
    return record | {"deck": [*state.deck[: state.drawn], far, *others]}


def decides_a_bonus(state, move, record):
    """Whether the move pays bonuses, and would pay other sums with another deck."""
    other = tuple(map(engine.Tile, with_another_future(record, state)["deck"]))
    return (
        engine.apply(state, move)[0].cash != engine.apply(state._replace(deck=other), move)[0].cash
    )


async def answers_about(table, viewer):
    """What every route that only reads a game tells a viewer, less what names the game."""
    game, answers = await table.mover.read(table.game), []
    reads = [path for method, path, _ in OPERATIONS.values() if method == "GET"]
    for path in (path for path in reads if set(re.findall("{(.*?)}", path)) == {"game_id"}):
        answers.append(await viewer.get(path.format(game_id=table.id)))
    for query in ({"previews": "true"}, {"at": table.number - 1}, {"at": table.number + 1}):
        answers.append(await viewer.get(f"/v1/games/{table.id}", **query))
    answers.append(await viewer.do("analysis", game))
    for move in (
        game["legal_moves"][:: 1 + len(game["legal_moves"]) // 8] + game["legal_moves"][-1:]
    ):
        trial = {"move_number": table.number, "moves": [move]}
        answers.append(await viewer.do("what-if", game, trial, previews="true"))
    varying = rb'"(id|deck_hash|created_at|at|request_id|online)":("[^"]*"|\w+)'
    return [(each.status_code, re.sub(varying, b"", each.content)) for each in answers]


@pytest.mark.parametrize("phase", ["place", "buy"])
async def test_no_answer_depends_on_the_tile_that_the_bank_would_draw(visit, server_on, phase):
    """Two games stop just before a merger, or the end, in which the bank's tile makes a change."""
    visitor, record = visit(server_on("sqlite")), PRINTED_EDITIONS[1]
    loaded = engine.load_record(record)
    state = next(
        state
        for state, move in zip(engine.positions(loaded), loaded.moves, strict=False)
        if state.phase == phase and decides_a_bonus(state, move, record)
    )
    players = [await visitor.sign_up(), await visitor.sign_up()]
    twins = [await Table.seat(players, r) for r in (record, with_another_future(record, state))]
    for table in twins:
        await table.play(state.move_number)
    for viewer in (visitor, *players):
        one, other = [await answers_about(table, viewer) for table in twins]
        assert one == other
        assert sum(status == 200 for status, _ in one) >= 7
    sockets = [await visitor.socket() for _ in twins]
    for socket, table in zip(sockets, twins, strict=True):
        await socket.watch(table.game)
        await socket.reach(table.game)
    assert tiles_in(sockets[0].frames) == tiles_in(sockets[1].frames) != set()

    made = [(await table.step())["events"] for table in twins]
    one, other = ([e["tile"] for e in events if e["type"] == "bank_drew"] for events in made)
    assert one[0] != other[0]
