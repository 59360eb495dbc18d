"""After the game: standings, the chart, the replay, ratings and the analysis."""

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
    for row in await tab.page.locator(".standings tbody tr").all():
        _, *parts, total = [
            re.sub(r"\D", "", cell) for cell in await row.locator("td").all_inner_texts()
        ]
        assert (len(parts), sum(map(int, parts))) == (3, int(total))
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


async def test_a_rated_result_shows_each_rating_and_its_change(visitors, browse):
    here, there = visitors
    players = [await here.new_account(name) for name in NAMES[:2]]
    table = await Table.seat(players, rated=True, clock={"move_seconds": 600})
    await table.play(45)
    tab = await (await browse(players[0].on(there.server), **PHONE)).open(table.game)
    ok(await players[1].do("resign", table.game))

    await expect(tab.region("Result")).to_contain_text("Bo resigned. You win")
    for change in ok(await here.get(f"/v1/games/{table.id}/ratings"))["seats"]:
        by = f"{change['after'] - change['before']:+}".replace("-", "−")
        row = tab.region("Result").get_by_role("rowheader", name=NAMES[change["seat"]])
        await expect(row).to_contain_text(f"Rating {change['after']} {by}")
    await expect(tab.region("Result").get_by_text("Rating")).to_have_count(2)
    await tab.region("Result").get_by_role("link", name="Bo").click()
    await expect(tab.page).to_have_url(re.compile(f"#/players/{players[1].id}$"))


async def test_the_analysis_charts_the_chances_and_shows_a_better_move(visitors, browse):
    here, there = visitors
    table = await named_table(here, covering("shared_win"))
    await table.play(4)
    for player in table.players[1:]:
        ok(await player.do("resign", table.game))
    address = re.compile("/analysis$")

    watcher = await (await browse(there)).open(table.game)
    await watcher.button("Show the analysis").click()
    await watcher.shows("None of its players has asked")
    watcher.excuse("status of 404")

    tab = await (await browse(table.players[0].on(there.server), **PHONE)).open(table.game)
    await tab.button("Analyse the game").click()
    await expect(tab.region("Analysis")).to_contain_text("judged by", timeout=120_000)
    analysis = ok(await here.get(f"/v1/games/{table.id}/analysis"))
    lines = tab.page.get_by_role("img", name="Chance of winning").locator("polyline")
    points = await lines.evaluate_all("all => all.map(line => line.points.length)")
    assert points == [len(analysis["moves"])] * len(table.players)

    # A short game has no clear mistake, and a long one takes minutes to analyse. So two are put in.
    before = (await here.read(table.game, at=0))["state"]
    made = table.record["moves"][0]["tile"]
    better = next(tile for tile in before["players"][before["to_act"]]["hand"] if tile != made)
    moves = [move | {"verdict": None} for move in analysis["moves"]]
    moves[0] |= {"verdict": "blunder", "loss": 0.17, "best": {"type": "place", "tile": better}}
    moves[1] |= {"verdict": "mistake", "loss": 0.06}
    await tab.page.route(address, lambda route: route.fulfill(json=analysis | {"moves": moves}))
    await tab.page.reload()
    await expect(tab.page.locator(".marks .blunder")).to_have_count(1)
    # In a long game, neighbouring moves' marks all but coincide.
    marks = tab.page.locator(".marks > *")
    await marks.evaluate_all("all => all.forEach(mark => mark.style.setProperty('--along', 0.5))")
    above, below = [await mark.bounding_box() for mark in await marks.all()]
    assert above["y"] + above["height"] <= below["y"]
    await tab.button(re.compile("^Move 1: .* blunder")).click()
    await expect(tab.page.get_by_role("slider", name="Replay")).to_have_value("0")
    await expect(tab.page.locator(".replay .count")).to_have_text(f"1 / {len(moves)}")
    await expect(tab.page.locator(".caption")).to_contain_text(
        f"chose to place {made}. Better: place {better}, which adds 17%"
    )
    await expect(tab.page.locator(".square.better")).to_have_attribute("data-tile", better)
    await expect(tab.page.locator(".square.mistaken")).to_have_attribute("data-tile", made)
    await tab.in_view(".board", ".caption")
    await tab.button("Next mistake").click()
    await expect(tab.page.locator(".caption")).to_contain_text("Move 2: mistake.")
    await expect(tab.page.locator(".replay .count")).to_have_text(f"2 / {len(moves)}")
    await expect(tab.button("Next mistake")).to_have_count(0)
    assert await tab.faults() == []
