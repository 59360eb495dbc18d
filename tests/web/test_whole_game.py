"""Two browsers and a bot play a recorded game by clicking, and get its recorded result."""

import re

from playwright.async_api import expect

from tests.support.callers import ok
from tests.support.records import bare, covering
from tests.support.tables import Table
from tests.web.tabs import PHONE, dollars, in_browser

pytestmark = in_browser

RECORD = covering("3_way_merger", ruleset="mergers", players=3)
BOT_SEAT = 2


async def test_a_whole_game_through_a_three_chain_merger_a_reload_and_a_restart(
    serve, visit, browse
):
    server = serve(rate_limits="on")
    guest = visit(server)
    ada, bo = await guest.sign_up("Ada"), await guest.sign_up("Bo")
    bot = await guest.sign_up("Robot", kind="bot")
    game = (await Table.seat([ada, bo, bot], RECORD)).game
    tabs = [await (await browse(ada)).open(game), await (await browse(bo, **PHONE)).open(game)]
    mishaps = [reload, restart]

    for number, move in enumerate(RECORD["moves"]):
        if move["seat"] == BOT_SEAT:
            await tabs[0].reaches(number)
            ok(await bot.move(game, number, bare(move)))
            continue
        tab = tabs[move["seat"]]
        await tab.reaches(number)
        if mishaps and await tab.page.locator(".merger > p:first-child .badge").count() == 3:
            await mishaps.pop(0)(tab, tabs, server)
        await tab.play(move)

    assert mishaps == []
    for seat, tab in enumerate(tabs):
        rows = tab.page.get_by_role("table", name="Standings").get_by_role("row")
        for name, cash in zip(("Ada", "Bo", "Robot"), RECORD["expect"]["final_cash"], strict=True):
            row = rows.filter(has=tab.page.get_by_text(name, exact=True))
            await expect(row.get_by_role("cell").last).to_have_text(dollars(cash))
        assert tab.moves_sent == [bare(m) for m in RECORD["moves"] if m["seat"] == seat]
        placed = re.findall(r" placed (\w+)", await tab.log.inner_text())
        assert placed == [move["tile"] for move in RECORD["moves"] if move["type"] == "place"]
    assert server.errors == []


async def reload(tab, tabs, server):
    told = await tab.log.inner_text()
    await tab.page.reload()
    await expect(tab.log).to_have_text(told, use_inner_text=True)


async def restart(tab, tabs, server):
    server.kill()
    for each in tabs:
        await each.shows("Connection lost")
    server.start()
    for each in tabs:
        await expect(each.page.get_by_text("Connection lost")).to_be_hidden()
        each.excuse("net::ERR_")
