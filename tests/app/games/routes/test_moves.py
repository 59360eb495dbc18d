"""Making a move: numbers, retries, refusals and their order."""

import asyncio

import pytest

import engine
from tests.support.callers import ok, refusal
from tests.support.records import bare, covering
from tests.support.tables import Table, in_phase, seqs

RECORD = covering("3_way_merger", ruleset="mergers")


@pytest.fixture
async def table(visitor):
    return await Table.open(visitor, RECORD)


async def test_the_answer_has_the_game_and_the_moves_own_events(table):
    before, mover = table.game, table.mover
    answer = await table.step()

    assert answer["game"] == await mover.read(before)
    assert seqs(answer["events"]) == list(range(before["seq"] + 1, answer["game"]["seq"] + 1))
    assert {(event["move_number"], event["by"]) for event in answer["events"]} == {(0, "player")}


async def test_a_retry_gets_the_same_events_even_after_the_end(table):
    mover, move = table.mover, await table.next_move()
    first = await table.step()
    assert ok(await mover.move(table.game, 0, move)) == first

    await table.play()
    late = ok(await mover.move(table.game, 0, move))
    assert (late["events"], late["game"]["status"]) == (first["events"], "finished")


async def test_a_retry_may_spell_the_move_another_way(table):
    mover, tile = table.mover, (await table.next_move())["tile"]
    first = await table.step()
    respelt = {"type": "place", "tile": f" {tile[-1].lower()}{tile[:-1]} "}
    assert ok(await mover.move(table.game, 0, respelt)) == first


async def test_another_move_or_another_seat_is_no_retry(table):
    mover, bystander, move = table.mover, table.bystander, await table.next_move()
    other = next(choice for choice in await table.choices() if choice != move)
    await table.step()

    assert refusal(await mover.move(table.game, 0, other)) == (409, "stale_move")
    assert refusal(await bystander.move(table.game, 0, move)) == (409, "stale_move")


async def test_checks_run_in_the_order_of_the_contract(visitor, table):
    """Each request is also wrong in every way that is checked later."""
    illegal, nowhere = {"type": "found", "chain": "toro"}, {"id": "0" * 24}
    outsider = await visitor.sign_up()
    waiting = await outsider.create()
    answers = [
        await visitor.move(nowhere, 7, illegal),
        await outsider.move(nowhere, 7, illegal),
        await table.mover.move(waiting, 7, illegal),
        await outsider.move(waiting, 7, illegal),
        await table.bystander.move(table.game, 7, illegal),
        await table.bystander.move(table.game, 0, illegal),
        await table.mover.move(table.game, 0, illegal),
    ]
    assert [refusal(answer) for answer in answers] == [
        (401, "unauthenticated"),
        (404, "game_not_found"),
        (403, "not_a_player"),
        (409, "game_not_playing"),
        (409, "stale_move"),
        (409, "not_your_turn"),
        (422, "wrong_phase"),
    ]


async def test_an_illegal_move_is_refused_whole(table):
    async def refused_as(code, **move):
        before = await table.mover.read(table.game)
        assert refusal(await table.mover.move(table.game, table.number, move)) == (422, code)
        assert await table.mover.read(table.game) == before

    await refused_as("tile_not_in_hand", type="place", tile=RECORD["deck"][-1])
    game = await table.play(until=in_phase("buy"))
    present, absent = (
        next(chain["id"] for chain in game["state"]["chains"] if bool(chain["size"]) == wanted)
        for wanted in (True, False)
    )
    await refused_as("too_many_shares", type="buy", shares=[present] * 4)
    await refused_as("chain_not_available", type="buy", shares=[present, absent])
    await refused_as("cannot_end_game", type="buy", shares=[present], end_game=True)
    await table.play(until=in_phase("dispose"))
    await refused_as("odd_trade", type="dispose", trade=1)
    await refused_as("not_enough_shares", type="dispose", sell=25)


async def test_previews_say_what_each_legal_move_does_to_the_mover(visitor):
    table = await Table.open(visitor, RECORD)
    for phase in ("found", "buy", "dispose"):
        await table.play(until=in_phase(phase))
        seat, move = table.game["state"]["to_act"], await table.next_move()
        shown = await table.mover.read(table.game, previews="true")
        assert [preview["move"] for preview in shown["previews"]] == shown["legal_moves"]
        assert (await table.bystander.read(table.game, previews="true"))["previews"] == []

        preview = next(each for each in shown["previews"] if each["move"] == move)
        own = (await table.step())["events"][0]
        assert preview["cash"] == sum(t["cash"] for t in own["transfers"] if t["seat"] == seat)
        assert sum(preview["shares"].values()) == sum(t["shares"] for t in own["transfers"])
        assert preview["price"] == own.get("price")


async def test_a_long_poll_waits_for_the_next_move(visitor, table):
    seq = table.game["seq"]
    assert await visitor.events(table.game, seq, wait=0.1) == []

    polling = asyncio.create_task(visitor.events(table.game, seq, wait=60))
    await asyncio.sleep(0.2)
    assert not polling.done()
    answer = await table.step()
    assert seqs(await polling) == seqs(answer["events"])


async def test_events_can_be_read_from_any_point(visitor, table):
    game = await table.play(6)
    everything = await visitor.events(game)
    assert seqs(everything) == list(range(1, game["seq"] + 1))
    for after in range(game["seq"] + 2):
        assert await visitor.events(game, after) == everything[after:]


async def test_a_long_stream_comes_in_pages(visitor):
    ada = await visitor.sign_up()
    game = await ada.create()
    for number in range(100):
        ok(await ada.do("chat", game, {"text": f"{number:<500}"}))

    assert ok(await ada.get(f"/v1/games/{game['id']}/events"))["has_more"]
    assert [int(event["text"]) for event in (await ada.events(game))[2:]] == list(range(100))


async def test_a_move_over_the_socket_is_told_before_it_is_acknowledged(table):
    socket = await table.mover.socket()
    await socket.reach(table.game)
    sent = {"game": table.id, "move_number": 0, "move": bare(RECORD["moves"][0])}
    for expected in (["game", "ack"], ["ack"]):
        await socket.send({"type": "move", "id": 1, **sent})
        assert [(await socket.receive())["type"] for _ in expected] == expected
        assert await socket.drain() == []


async def test_a_move_on_trial_stores_nothing_and_gives_what_the_move_then_gives(visitor):
    table = await Table.open(
        visitor, deck=list(engine.TILES), clock={"move_seconds": 600}, bank_seconds=60
    )
    mover, move = table.mover, (await table.choices())[0]
    before = await mover.read(table.game)

    async def try_out(*moves):
        trial = {"move_number": table.number, "moves": moves}
        return ok(await mover.do("what-if", table.game, trial, previews=True))

    tried = await try_out(move)
    assert (await mover.read(table.game), tried["game"]["deadline"]) == (before, before["deadline"])
    assert len(tried["game"]["previews"]) == len(tried["game"]["legal_moves"]) > 0
    made = await table.step(move)
    assert (tried["game"]["state"], made["game"]["banks"]) == (made["game"]["state"], [60, 60])
    assert [event["seq"] for event in tried["events"]] == [event["seq"] for event in made["events"]]
    await table.play(until=lambda game: game["state"]["phase"] == "buy")
    assert await try_out((await table.choices())[0]) == {"game": None, "events": []}
