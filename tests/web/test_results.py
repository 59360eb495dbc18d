"""After the game: standings, the chart, the replay and a rematch."""

import json
import re

from playwright.async_api import expect

from tests.support.callers import ok
from tests.support.records import covering
from tests.support.tables import Table
from tests.web.positions import NAMES, named_table
from tests.web.tabs import PHONE, in_browser

pytestmark = in_browser


async def test_a_finished_game_has_standings_a_chart_a_replay_and_a_record(visitor, browse):
    record = covering("shared_win")
    table = await named_table(visitor, record)
    standings = (await table.play())["state"]["result"]["standings"]
    tab = await (await browse(visitor, color_scheme="dark", **PHONE)).open(table.game)

    winners = " and ".join(NAMES[place["seat"]] for place in standings if place["rank"] == 1)
    await expect(tab.region("Result")).to_contain_text(f"{winners} share the win")
    lines = tab.page.get_by_role("img", name="Net worth by turn").locator("polyline")
    await expect(lines).to_have_count(record["players"])
    heights = await lines.evaluate_all("all => all.map(line => [...line.points].at(-1).y)")
    cash = record["expect"]["final_cash"]
    assert [y == min(heights) for y in heights] == [each == max(cash) for each in cash]
    assert await tab.faults() == []

    slider = tab.page.get_by_role("slider", name="Replay")
    await slider.fill("40")
    await shows_position(tab, await visitor.read(table.game, at=40))
    await slider.press("ArrowLeft")
    await tab.button("Previous move").click()
    await shows_position(tab, await visitor.read(table.game, at=38))
    await slider.fill(str(table.number - 2))
    await tab.button("Play the replay").click()
    await expect(slider).to_have_value(str(table.number))
    await shows_position(tab, table.game)

    await tab.button("Menu").click()
    async with tab.page.expect_download() as download:
        await tab.button("Save the record").click()
    saved = json.loads((await (await download.value).path()).read_text())
    assert saved["moves"] == record["moves"]


async def shows_position(tab, game):
    state = game["state"]
    placed = len(state["loose_tiles"]) + sum(chain["size"] for chain in state["chains"])
    await expect(tab.page.locator(".piece")).to_have_count(placed)
    await expect(tab.page.locator(".last")).to_have_attribute("data-tile", state["last_tile"])
    hands = [" ".join(state["players"][seat]["hand"]) for seat in state["turn_order"]]
    await expect(tab.region("Holdings").locator(".tiles")).to_have_text(hands)


async def test_a_rematch_brings_both_players_to_one_new_game(visitor, browse):
    table = await Table.open(visitor, visibility="private")
    first, second = [await (await browse(player)).open(table.game) for player in table.players]
    ok(await table.players[1].do("leave", table.game))
    await expect(first.region("Result")).to_contain_text("You win")

    await first.button("Rematch").click()
    await expect(first.region("Seats")).to_contain_text(re.compile("seat 1.*Invited"))
    await second.button("Join the rematch").click()
    for tab in (first, second):
        await tab.reaches(0)
        assert tab.game["id"] == (await table.refresh())["rematch"]
