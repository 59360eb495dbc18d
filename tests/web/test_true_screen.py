"""Whatever happens to a turn, the screen shows the server's own prices, costs and controls."""

import random
import re
from collections import Counter

import pytest
from playwright.async_api import expect

import engine
from boardroom.bots.steady import steady
from tests.support.callers import ok
from tests.support.records import RECORDS, settings_of
from tests.support.tables import Table
from tests.web.screens import Screen
from tests.web.tabs import in_browser

pytestmark = in_browser

CONFIRMING = {"stored": {"confirm-turn": True}}
OVERTAKEN = "status of 409"
MISHAPS = {"timeout": 3, "reload": 3, "undo": 8, "other device": 8}
"""How often each may happen in one game."""

# It presses nothing if the clock has moved the page on, since another button may be there by now.
PRESS = """([selector, index, number, tried]) => {
  const prompt = document.querySelector(`.prompt.mine[data-move="${number}"]`);
  const button = prompt?.querySelectorAll(selector)[index];
  if (!button || !!prompt.querySelector(".trial") !== tried) return false;
  button.click();
  document.querySelector("dialog .danger")?.click();
  return true;
}"""


def where_the_clock_would_choose_otherwise():
    """A record, a move number, and a tile that grows a chain where the clock would not place it."""
    for record in RECORDS:
        loaded = engine.load_record(record)
        state, _ = engine.new_game(loaded.rules, loaded.players, loaded.deck, loaded.first_seat)
        for number, move in enumerate(loaded.moves[:12]):
            known = engine.knowledge(state, state.to_act)
            effects = {held.tile: held.effect for held in known.view.hand}
            growing = [tile for tile, effect in effects.items() if effect == "extend"]
            if known.view.phase == "place" and growing and effects[steady(known).tile] == "lone":
                return record, number, growing[0]
            state, _ = engine.apply(state, move)
    raise AssertionError("no recorded game has such a position")


@pytest.mark.parametrize("rival", ["the clock", "another device"])
async def test_a_tried_tile_gives_way_to_the_one_that_is_really_placed(visitor, browse, rival):
    record, number, tile = where_the_clock_would_choose_otherwise()
    players = [await visitor.sign_up(f"seat {seat}") for seat in range(record["players"])]
    me = players[record["moves"][number]["seat"]]
    # The page is loaded first, so that it uses none of the clock's time.
    tab = await (await browse(me, **CONFIRMING)).go("help")
    clock = {"move_seconds": 6} if rival == "the clock" else None
    table = await Table.seat(players, record, clock=clock)
    await tab.open(table.game)
    await table.play(number)
    await tab.reaches(number)
    await tab.play({"tile": tile})
    await expect(tab.prompt).to_contain_text(re.compile(f"Buy shares.*Not sent yet: place {tile}"))
    await tab.page.locator(".chain-choice").first.click()

    if rival == "another device":
        hand = (await me.read(table.game))["state"]["hand"]
        await table.step(
            {"type": "place", "tile": next(t["tile"] for t in hand if t["effect"] == "lone")}
        )
    await expect(tab.button("Undo")).to_have_count(0)
    await expect(tab.square(tile).locator(".held")).to_be_visible()
    await tab.page.locator(".chain-choice").first.click()
    await Screen(tab, me, table.game).check()
    label = await tab.button(re.compile("^Buy 1 share for")).inner_text()
    await tab.button(label).click()
    await expect(tab.log).to_contain_text(
        re.compile(f"bought 1 [^$]+ for {re.escape(label.split()[-1])}\\.[^$]*$")
    )
    assert [move["type"] for move in tab.moves_sent] == ["buy"]


async def test_whole_games_through_timeouts_undos_reloads_and_another_device(visitor, browse):
    chance, met, whole_games = random.Random(22), Counter(), 0
    me, other = await visitor.sign_up("Ada"), await visitor.sign_up("Bo")
    tab = await (await browse(me, **CONFIRMING)).go("help")
    tab.tolerate(OVERTAKEN)
    records = [record for record in RECORDS if record["players"] == 2]

    # On a machine that stalls, the clock may end a game early. Another is then played.
    for record in chance.sample(records, 5):
        game = await me.create(**settings_of(record), clock={"move_seconds": 2})
        await tab.open(game)
        screen, spare = Screen(tab, me, ok(await other.do("join", game))), Counter(MISHAPS)
        await screen.check()
        while screen.game["status"] == "playing":
            met[await take_a_step(screen, other, chance, spare)] += 1
            await screen.check()
        await expect(tab.region("Result")).to_be_visible()
        whole_games += screen.game["state"]["result"]["reason"] != "resignation"
        if whole_games == 2:
            break

    assert whole_games == 2
    assert {*MISHAPS, "place", "found", "dispose", "buy"} <= met.keys()


async def take_a_step(screen, other, chance, spare):
    """Do one thing at random, and name it."""
    game = screen.game
    if not game["legal_moves"]:
        await move_by_api(other, game, chance)
        return "opponent"
    # Mishaps matter most while moves are on trial.
    mishap = (
        chance.choice(list(MISHAPS)) if chance.random() < (0.3 if screen.tried else 0.03) else None
    )
    if not spare[mishap] or (mishap == "undo" and not screen.tried):
        return await press_a_control(screen, chance)
    spare[mishap] -= 1
    if mishap == "timeout":
        await screen.player.wait_for(game, lambda now: now["seq"] > game["seq"])
    elif mishap == "reload":
        await screen.tab.page.reload()
    elif mishap == "other device":
        await move_by_api(screen.player, game, chance)
    elif await press(screen, ".trial button"):
        screen.tried.pop()
    return mishap


async def move_by_api(player, game, chance):
    game = await player.read(game)
    if moves := game["legal_moves"]:
        move = chance.choice([move for move in moves if move.get("end_game")] or moves)
        reply = await player.move(game, game["state"]["move_number"], move)
        assert reply.status_code in (200, 409)


async def press_a_control(screen, chance):
    state, moves = screen.shown["state"], screen.shown["legal_moves"]
    phase = "confirm" if screen.is_complete else state["phase"]
    if phase == "place":
        move = chance.choice(moves)
        if await press(screen, f'.rack-tile[data-tile="{move["tile"]}"]'):
            screen.tried.append(move)
    elif phase not in ("confirm", "buy", "dispose"):
        index = chance.randrange(len(moves))
        if await press(screen, ".chain-choice", index):
            screen.tried.append(moves[index])
    else:
        steps = ":is(.chain-choice, button.share, .disposal button):not([aria-disabled])"
        if chance.random() < 0.6 and await press(screen, steps, chance.randrange(3)):
            return "draft"
        if await press(screen, ".commit button:last-child"):
            seq = screen.game["seq"]
            await screen.player.wait_for(screen.game, lambda now: now["seq"] > seq)
    return phase


async def press(screen, selector, index=0):
    position = [screen.shown["state"]["move_number"], bool(screen.tried)]
    return await screen.tab.page.evaluate(PRESS, [selector, index, *position])
