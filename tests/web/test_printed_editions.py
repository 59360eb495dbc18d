"""Three bonuses, the bank as a holder, and teams."""

import re

from playwright.async_api import expect

import engine
from tests.support.callers import ok
from tests.support.records import PRINTED_EDITIONS
from tests.web.positions import named_table
from tests.web.tabs import DESKTOP, PHONE, SIDEWAYS, SMALL_PHONE, dollars, in_browser

pytestmark = in_browser


async def is_sound(tab):
    for size in (SMALL_PHONE, PHONE, SIDEWAYS, DESKTOP):
        await tab.resize(size)
        assert await (tab.faults() if size is DESKTOP else tab.cut_off()) == [], size


async def test_a_merger_shows_the_banks_draw_and_three_bonuses(visitor, browse):
    record = PRINTED_EDITIONS[0]
    states = engine.positions(engine.load_record(record))
    table = await named_table(visitor, record)
    await table.play(next(state.move_number for state in states if state.phase == "dispose"))
    tab = await (await browse(table.mover)).open(table.game)

    state = table.game["state"]
    tile = engine.Tile(state["merger"]["bank_tile"])
    bank = tab.page.get_by_role("list", name="Holders").get_by_role("listitem").first
    await expect(bank).to_have_text(re.compile(f"The bank{tile.column} shares?drew {tile}"))
    await expect(tab.log).to_contain_text(f"drew {tile}, so it counts as holding {tile.column} ")
    bonuses = [f"Middle bonus {dollars(c['middle_bonus'])}" for c in state["chains"] if c["size"]]
    await expect(tab.page.locator(".market .bonus")).to_have_text(bonuses)
    await is_sound(tab)

    await tab.button("Show guide").click()
    await expect(tab.dialog.get_by_role("columnheader", name="Middle")).to_be_visible()
    await expect(tab.dialog.locator("tbody tr").last).to_contain_text("$12,000$8,200$6,000")
    await is_sound(tab)


async def test_a_host_chooses_the_teams_and_they_are_named_to_the_end(visitor, browse):
    ada, bo, cy = [await visitor.sign_up(name) for name in ("Ada", "Bo", "Cy")]
    tab = await (await browse(ada)).go("new")
    await tab.field("Table").select_option("3")
    await tab.field("Teams").select_option(label="Two teams")
    await expect(tab.field("Table")).to_have_value("4")
    await tab.field("Seat 3, your team").select_option(label="Bot: Steady")
    await is_sound(tab)
    await tab.button("Create game").click()

    rows = tab.page.locator(".seats li")

    async def are_seated(*names):
        await expect(rows).to_contain_text([f"Team {n % 2 + 1}{x}" for n, x in enumerate(names)])

    await are_seated("Ada", "Free seat", "Steady", "Free seat")
    ok(await bo.do("join", tab.game))
    await tab.button("Move Bo down").click()
    await are_seated("Ada", "Steady", "Bo", "Free seat")
    await is_sound(tab)

    ok(await cy.do("join", tab.game))
    partner = tab.region("Holdings").get_by_role("row", name=re.compile(r"\bBo "))
    await expect(partner).to_contain_text("Team 1")
    await is_sound(tab)
    await tab.button("Menu").click()
    await tab.button("Resign…").click()
    await tab.shows("Your team plays on, and you share its rank.")
    ok(await bo.do("resign", tab.game))
    await tab.shows("The game ends now, and Team 2 wins.")
    await tab.button("Resign", tab.dialog).click()

    result = tab.region("Result")
    await expect(result.get_by_role("heading")).to_contain_text("Team 2 wins: Steady and Cy")
    standings = (await ada.read(tab.game))["state"]["result"]["standings"]
    total = dollars(standings[0]["cash"] + standings[1]["cash"])
    await expect(result.get_by_text(f"Team 2: {total} in all")).to_have_count(2)
    await is_sound(tab)
