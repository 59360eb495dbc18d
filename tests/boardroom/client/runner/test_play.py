"""`play`: finding games, deciding in them, and how they end."""

import asyncio
import json
import logging
import sys
from collections import Counter

import pytest

import engine
from boardroom.client import ClientError, Clock, Refused, play
from boardroom.hosting.exec_bot import Program
from boardroom.wire.problems import Refusal
from tests.boardroom.client.players import (
    Gate,
    Witness,
    against_the_house,
    decisions_in,
    own_turn,
    until,
)
from tests.boardroom.client.proxies import page
from tests.support.tables import as_by_the_clock


@pytest.fixture(autouse=True)
def _told(caplog):
    caplog.set_level(logging.INFO, "boardroom.client")


@pytest.mark.parametrize("ruleset", ["classic", "too-big-to-fail"])
async def test_a_bot_knows_online_exactly_what_it_knows_offline(server, guest, ruleset):
    ada, bot = await guest(server), Witness()
    [outcome] = await play(ada, bot, against=["random"], ruleset=ruleset, games=1)
    record = await ada.get_record(outcome.game_id)
    assert record.rules.id == ruleset
    assert Counter(bot.decisions) == decisions_in(record, [0])
    standings = (await ada.get_game(outcome.game_id)).state.result.standings
    assert (0, outcome.rank, outcome.cash) in [(s.seat, s.rank, s.cash) for s in standings]


async def test_a_slow_bot_blocks_neither_pings_nor_its_other_games(proxy, guest, background):
    ada, gate = await guest(proxy), Gate()
    slow = await against_the_house(ada, ruleset="classic")
    quick = await against_the_house(ada, ruleset="mergers")
    bot = Witness(lambda known: known.rules.id == "classic" and gate(known))
    playing = background(play(ada, bot, join=[slow, quick]))
    await gate.holds()
    await proxy.ping()
    await until(lambda: any(m.get("game", {}).get("status") == "finished" for m in proxy.received))
    assert {move["game"] for move in proxy.moves} == {quick}

    await ada.resign_game(slow)
    assert [outcome.game_id for outcome in await playing] == [quick, slow]
    assert len(proxy.asked("/v1/ws")) == 1
    gate.open()


async def test_a_decision_that_drags_on_is_mentioned(
    server, guest, background, caplog, monkeypatch
):
    monkeypatch.setattr("boardroom.client.runner.seat_runner.SLOW_SECONDS", 0.01)
    ada = await guest(server)
    background(play(ada, Program(("sleep", "600")), against=["random"]))
    await until(lambda: "and flush its output" in caplog.text)


async def test_a_seat_that_is_taken_back_is_played_again(server, guest, background, caplog):
    ada, bob, cy = [await guest(server) for _ in range(3)]
    game = await ada.create_game(3, ruleset="too-big-to-fail", first_seat=1)
    for other in (bob, cy):
        await other.join_game(game.id)
    background(play(ada, bot := Witness(), accept=True))
    await until(lambda: game.id in caplog.text)
    await ada.resign_game(game.id)
    await until(lambda: "has been resigned" in caplog.text)
    as_by_the_clock(server.database_url, game.id, ada.id)
    await ada.return_to_game(game.id)
    for other in (bob, cy):
        background(play(other, Witness(), join=[game.id]))
    await bot.has_moved(1)


async def test_a_move_that_the_clock_made_first_is_let_go(server, guest, background, caplog):
    ada, gate = await guest(server), Gate()
    game_id = await against_the_house(ada, clock=Clock(1))
    bot = Witness(lambda known: gate.held or gate(known))
    background(play(ada, bot, join=[game_id]))
    await bot.has_moved(1)
    late = gate.held[0].view.move_number
    gate.open()
    await until(lambda: any(known.view.move_number == late for known, _ in bot.decisions))
    await bot.has_moved(len(bot.decisions) + 3)
    assert f"move {late}: out of time" in caplog.text
    assert [record for record in caplog.records if record.levelno >= logging.ERROR] == []


def divides_by_zero(known):
    return known.legal_moves[1 // 0]


@pytest.mark.parametrize(
    ("bot", "report"),
    [
        (divides_by_zero, "return known.legal_moves[1 // 0]"),
        (lambda known: sys.exit("\x1b[2J"), r"raised SystemExit: \x1b[2J"),
        (lambda known: engine.Buy(["toro"]), "made an illegal move: Buy(shares=('toro',)"),
        (lambda known: None, "gave None, which is not a move"),
        (Program(("sh", "-c", "read line; echo hello")), "wrote 'hello', which is not JSON"),
        (Program(("sh", "-c", "read line; exit 3")), "exited with status 3"),
    ],
    ids=["exception", "exit", "illegal", "none", "chatter", "crash"],
)
async def test_a_fault_is_reported_with_the_position_and_the_game_goes_on(
    server, guest, background, caplog, bot, report
):
    ada, bob = await guest(server), await guest(server)
    game = await ada.create_game(2, deck=engine.TILES, first_seat=0, ruleset="too-big-to-fail")
    game = await bob.join_game(game.id)
    mover, other = (ada, bob) if game.state.to_act == 0 else (bob, ada)
    hand = (await mover.get_game(game.id)).state.hand
    playing = background(play(mover, bot, join=[game.id]))
    await other.list_events(game.id, game.seq, wait=60)
    await other.resign_game(game.id)

    [outcome] = await playing
    assert outcome.ending == "finished"
    assert outcome.faults >= 1
    said = next(record for record in caplog.records if record.levelno == logging.ERROR).message
    assert said.startswith(f"game {game.id}, move 0: the bot ")
    assert report in said
    assert f"hand: {hand[0].tile} (" in said
    assert "\x1b" not in said


# It notes the events that it hears, and dies once, at its tenth decision.
FORGETFUL = """
import json, os, sys
is_first = not os.path.exists(sys.argv[1])
with open(sys.argv[1], "a", buffering=1) as notes:
    for count, line in enumerate(sys.stdin):
        asked = json.loads(line)
        print(json.dumps([asked["game"]["seq"], [e["seq"] for e in asked["events"]]]), file=notes)
        if is_first and count == 9:
            break
        print(json.dumps(asked["game"]["legal_moves"][-1]), flush=True)
"""


async def test_a_program_hears_each_event_once_and_its_successor_hears_all(server, guest, tmp_path):
    program = Program((sys.executable, "-c", FORGETFUL, str(tmp_path / "notes")))
    [outcome] = await play(await guest(server), program, against=["random"], games=1)
    assert (outcome.ending, outcome.faults) == ("finished", 1)
    notes = [json.loads(line) for line in (tmp_path / "notes").read_text().splitlines()]
    for life in notes[:10], notes[10:]:
        assert [seq for _, seqs in life for seq in seqs] == [*range(1, life[-1][0] + 1)]


async def test_named_games_are_played_and_no_others(server, proxy, guest, background):
    ada, bob = await guest(proxy), await guest(server)
    await own_turn(ada, await against_the_house(ada))
    table = await bob.create_game(2, visibility="private", ruleset="too-big-to-fail", first_seat=1)
    link = f"{proxy.url}/#/games/{table.id}?invite={table.invite}"
    playing = background(play(ada, Witness(), join=[link]))
    await own_turn(bob, table.id)
    await bob.resign_game(table.id)
    assert [outcome.game_id for outcome in await playing] == [table.id]
    assert {move["game"] for move in proxy.moves} == {table.id}


async def test_a_game_that_will_not_have_the_bot_raises_once_the_rest_are_played(server, guest):
    ada, bob = await guest(server), await guest(server)
    full, own = await against_the_house(bob), await against_the_house(ada)
    with pytest.raises(Refused) as refusal:
        await play(ada, Witness(), join=[full, own])
    assert refusal.value.code == "game_full"
    assert (await ada.get_game(own)).status == "finished"


@pytest.mark.parametrize("visibility", ["public", "private"])
@pytest.mark.parametrize("ending", ["aborted", "unseated", "resigned"])
async def test_each_way_to_lose_a_game_is_told_apart(server, guest, background, ending, visibility):
    ada, host = await guest(server), await guest(server)
    table = await host.create_game(4, visibility=visibility, bots=["random"])
    playing = background(play(ada, Witness(), join=[table.id], invite=table.invite))
    await host.list_events(table.id, table.seq, wait=60)
    if ending == "aborted":
        await host.cancel_game(table.id)
    elif ending == "unseated":
        await host.remove_player(table.id, ada.id)
    else:
        await host.start_game(table.id)
        await ada.resign_game(table.id)
    [outcome] = await playing
    assert (outcome.ending, outcome.rank, outcome.cash) == (ending, None, None)


@pytest.mark.own_server
async def test_a_bot_that_stops_leaves_the_matchmade_table(server, guest, background, caplog):
    ada = await guest(server)
    playing = background(play(ada, Witness(), seats=5, at_once=3))
    await until(lambda: "waiting, 1 of 5 seated" in caplog.text)
    assert len((await ada.list_games(player="me", status="waiting")).items) == 1
    playing.cancel()
    await asyncio.wait([playing])
    assert (await ada.list_games(player="me", status="waiting")).items == ()


@pytest.mark.own_server
async def test_a_bot_taken_from_its_table_sits_down_there_again(server, guest, background, caplog):
    ada, bob, bot = await guest(server), await guest(server), Witness()
    table = await bob.find_match(3, "classic")
    background(play(ada, bot, seats=3, ruleset="classic"))
    await until(lambda: caplog.text.count("waiting, 2 of 3 seated") == 1)
    await ada.leave_game(table.id)
    await until(lambda: caplog.text.count("waiting, 2 of 3 seated") == 2)
    await (await guest(server)).find_match(3, "classic")
    await until(lambda: f"game {table.id}: playing classic" in caplog.text)


async def test_an_ended_token_stops_the_bot(server, guest, client_of, background):
    ada, bot = await guest(server), Witness()
    playing = background(play(ada, bot, against=["random"]))
    await bot.has_moved(1)
    await client_of(server.url, ada.token).log_out()
    with pytest.raises(Refused) as refusal:
        await playing
    assert refusal.value.code == "unauthenticated"


@pytest.mark.own_server
async def test_what_cannot_be_played_is_refused_at_once(server, guest, client_of):
    ada = await guest(server)
    with pytest.raises(ClientError, match="needs a token"):
        await play(client_of(server.url), Witness())
    with pytest.raises(Refused, match="'sharp' is not a house bot"):
        await play(ada, Witness(), against="sharp")
    with pytest.raises(Refused, match="ruleset"):
        await play(ada, Witness(), ruleset="chess")
    with pytest.raises(TypeError, match="not async"):
        await play(ada, asyncio.sleep)
    with pytest.raises(TypeError, match="must be a function"):
        await play(ada, "steady")


async def test_a_bot_at_its_quota_asks_again_only_when_a_game_ends(proxy, guest, background):
    ada, gate = await guest(proxy), Gate()
    game_id = await against_the_house(ada)
    problem = json.dumps(engine.dump(Refusal("too_many_games", "finish one").problem)).encode()
    proxy.intercept = lambda request: request.path == "/v1/games" and page(409, problem)
    background(play(ada, Witness(gate), against=["random"], at_once=2))
    await gate.holds()
    await until(lambda: len(proxy.asked("/v1/games")) == 2)
    await proxy.ping()
    assert len(proxy.asked("/v1/games")) == 2

    proxy.intercept = lambda _: None
    await ada.resign_game(game_id)
    await gate.holds(3)
    gate.open()


@pytest.mark.own_server
async def test_a_bot_that_stops_as_its_table_fills_does_not_resign(
    server, proxy, guest, background, caplog
):
    ada, bob = await guest(proxy), await guest(server)
    playing = background(play(ada, Witness(), seats=2, ruleset="classic"))
    await until(lambda: "waiting, 1 of 2 seated" in caplog.text)
    proxy.mute()
    game = await bob.find_match(2, "classic")
    playing.cancel()
    await asyncio.wait([playing])
    assert len(proxy.asked("/leave")) == 1
    assert (await bob.get_game(game.id)).status == "playing"
