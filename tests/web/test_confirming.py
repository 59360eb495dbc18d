"""With "Confirm my turn", moves are tried first, and can be undone."""

import re

from playwright.async_api import expect

from tests.web.positions import holding, table_at
from tests.web.tabs import PHONE, in_browser

pytestmark = in_browser

CONFIRMING = {"stored": {"confirm-turn": True}}


async def tile_that_would(effect, table):
    hand = (await table.mover.read(table.game))["state"]["hand"]
    return {"type": "place", "tile": next(t["tile"] for t in hand if t["effect"] == effect)}


async def test_a_turn_is_tried_undone_and_then_sent_whole(visitors, browse):
    here, there = visitors
    table = await table_at(here, holding("found"))
    number, place = table.number, await tile_that_would("found", table)
    tab = await (await browse(table.mover.on(there.server), **PHONE)).open(table.game)
    await tab.button("Settings").click()
    await tab.field("Confirm my turn").check()
    await tab.button("Close").click()

    await tab.play(place)
    await tab.play({"chain": "toro"})
    await expect(tab.square(place["tile"])).to_have_accessible_name(re.compile("Toro"))
    await tab.button("Undo").click()
    await tab.play({"chain": "amore"})
    await expect(tab.prompt).to_contain_text("Buy shares")
    await tab.page.reload()
    await expect(tab.square(place["tile"])).to_have_accessible_name(re.compile("Amore"))
    await tab.prepare({"shares": ["amore"]})
    await tab.in_view(".market", ".board", ".trial", ".commit")
    assert await tab.faults() == []
    assert (await table.refresh())["state"]["move_number"] == number

    await tab.button("Confirm, and buy 1 share for $300").click()
    await expect(tab.prompt).to_contain_text("Waiting")
    buy = {"type": "buy", "shares": ["amore"], "end_game": False}
    assert tab.moves_sent == [place, {"type": "found", "chain": "amore"}, buy]
    assert (await table.refresh())["state"]["move_number"] == number + 3


async def test_a_tile_can_be_tried_again_while_its_undone_trial_has_no_answer(visitor, browse):
    table = await table_at(visitor, holding("found"))
    place = await tile_that_would("found", table)
    tab = await (await browse(table.mover, **CONFIRMING)).open(table.game)
    await tab.page.route(re.compile("/what-if"), lambda _: None, times=1)

    await tab.play(place)
    await tab.button("Undo").click()
    await tab.play(place)
    await expect(tab.prompt).to_contain_text("Found a chain")


async def test_a_move_that_would_tell_a_secret_is_confirmed_unseen(visitor, browse):
    def merges_at_once(view, move):
        held = {each.tile: each for each in view.hand}.get(move.get("tile"))
        sizes = [c.size for c in view.chains if held and c.id in held.chains]
        return len(sizes) == 2 and sizes[0] != sizes[1]

    table = await table_at(visitor, merges_at_once)
    move = await table.next_move()
    tab = await (await browse(table.mover, **CONFIRMING)).open(table.game)

    await tab.play(move)
    await expect(tab.prompt).to_contain_text(f"Not sent yet: place {move['tile']}")
    await tab.button("Undo").click()
    await expect(tab.prompt).to_contain_text("Place a tile")
    assert tab.moves_sent == []
    await tab.play(move)
    await tab.button("Confirm").click()
    await expect(tab.log).to_contain_text("paid bonuses")
    assert tab.moves_sent == [move]
