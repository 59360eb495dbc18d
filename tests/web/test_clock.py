"""Clocks and banks, and what a player is told when theirs runs out."""

import asyncio
import re

from playwright.async_api import expect

from tests.support.callers import ok
from tests.support.tables import Table
from tests.web.tabs import PHONE, in_browser

pytestmark = in_browser

# A warning may be replaced before a test can read it, so the page keeps each one.
KEEP_WARNINGS = """() => {
  window.warnings = new Set();
  const note = () => warnings.add(document.querySelector(".prompt .warning")?.textContent);
  const all = { subtree: true, childList: true, characterData: true };
  new MutationObserver(note).observe(document.body, all);
}"""


async def test_one_who_runs_out_of_time_is_warned_and_is_not_said_to_have_resigned(visitor, browse):
    me = await visitor.sign_up("Ada")
    game = await me.create(3, bots=["steady"], clock={"move_seconds": 1})
    tab = await (await browse(me, **PHONE)).open(game)
    await tab.page.evaluate(KEEP_WARNINGS)
    other = await visitor.sign_up("Bo")
    ok(await other.do("join", game))

    async with asyncio.timeout(120):
        while (seen := await other.read(game))["status"] == "playing":
            if seen["seats"][0]["resigned"]:
                break
            if seen["legal_moves"]:
                await other.move(game, seen["state"]["move_number"], seen["legal_moves"][0])
            await asyncio.sleep(0.05)
    assert seen["seats"][0]["timed_out"]

    await expect(tab.region("Holdings").get_by_role("row", name="Ada")).to_contain_text(
        "ran out of time"
    )
    warnings = "\n".join(filter(None, await tab.page.evaluate("[...warnings]")))
    events = await me.events(game)
    tiles = [e["tile"] for e in events if e["type"] == "tile_placed" and e["seat"] == 0]
    assert re.search(f"moved for you. Ada placed {tiles[0]}.*Miss 2 more turns", warnings)
    assert re.search(f"Ada placed {tiles[1]}.*Miss 1 more turn and you lose your seat", warnings)

    await other.do("resign", game)
    await expect(tab.region("Result")).to_contain_text("You ran out of time")
    await expect(tab.log).to_contain_text("Ada lost the seat to the clock.")
    await expect(tab.page.get_by_role("main")).not_to_contain_text(re.compile("(You|Ada) resigned"))
    assert await tab.faults() == []


async def test_a_bank_runs_down_as_one_figure_and_stands_still_offline(visitor, network, browse):
    table = await Table.open(visitor, clock={"move_seconds": 1}, bank_seconds=1800)
    tab = await (await browse(table.mover.on(network))).open(table.game)
    timer, both = tab.page.get_by_role("timer"), tab.page.locator("[role=timer], .acting .bank")

    await expect(timer).to_have_text(re.compile(r"2\d:\d\d in bank"))
    await expect(timer).not_to_have_text(await timer.text_content())
    assert len(set(await both.all_text_contents())) == 1
    network.cut()
    await tab.shows("The game and its clock may have moved on.")
    stopped = await both.all_text_contents()
    await tab.page.evaluate("const now = Date.now; Date.now = () => now() + 600_000; 0")
    await tab.page.evaluate(
        "new Promise((wake) => setTimeout(wake, 300))"
    )  # One tick of the clock.
    assert await both.all_text_contents() == stopped == [stopped[0]] * 2
    network.restore()
    tab.tolerate("net::ERR_|WebSocket")

    seat = table.game["state"]["to_act"]
    await table.step()
    assert table.game["banks"][seat] < 1800
    rows = tab.region("Holdings").get_by_role("row")
    await expect(rows.filter(has_text=f"seat {seat}")).to_contain_text(re.compile(r"2\d:\d\d in"))
    await expect(rows.filter(has_text=f"seat {1 - seat}")).to_contain_text("30:00 in bank")
