"""A tournament in the browser, from its form to its result."""

import re

from playwright.async_api import expect

from tests.support.callers import ok
from tests.support.tournaments import Event, guests
from tests.web.forms import introduce, link
from tests.web.tabs import DESKTOP, PHONE, SIDEWAYS, in_browser

pytestmark = in_browser

SCREENS = ({"width": 320, "height": 600}, *(s["viewport"] for s in (PHONE, SIDEWAYS, DESKTOP)))


async def test_a_small_tournament_runs_from_its_form_to_its_result(visitor, browse):
    ada, bob = await visitor.new_account("Ada"), await visitor.sign_up("<b>Bob")
    tab = await (await browse(ada)).go("tournaments")
    await link(tab, "New tournament").click()
    await tab.field("Name").fill("Friday <i>cup")
    await tab.field("Rounds").fill("1")
    await tab.field("Table").select_option("2")
    await tab.field("Time for each move").select_option("1 hour")
    await tab.field("End with a final").check()
    await tab.field("Private").check()
    await tab.page.get_by_text("More choices").click()
    await tab.field("Break before a round").select_option("1 hour")
    assert await tab.faults() == []
    await tab.button("Create tournament").click()
    await expect(tab.page.get_by_role("heading", level=1)).to_have_text("Friday <i>cup")
    invitation = await tab.field("Invite link").input_value()
    id, invite = re.search(r"tournaments/(\w+)\?invite=(\w+)", invitation).groups()
    event = Event(ada, {"id": id, "invite": invite})
    event.players = {ada.id: ada, bob.id: bob}

    phone = await browse(bob, **PHONE)
    await phone.page.goto(invitation)
    await phone.button("Enter").click()
    await phone.shows("You are in.")
    await link(phone, "How to play").click()
    await tab.button("Start").click()
    await phone.shows("Your round has started.")
    await link(phone, "Go to the game").click()
    await expect(link(tab, "Go to your table, number 1")).to_be_visible()
    await event.end((await event.round(1))["tables"][0], winner=bob.id)
    await link(phone, "Back to the tournament").click()
    await expect(phone.page.get_by_role("timer")).to_have_text(re.compile(r"^(59:\d\d|1h 0m)$"))

    await tab.button("Adjust points…").click()
    await tab.field("Entrant", tab.dialog).select_option(label="Ada")
    await tab.field("Points", tab.dialog).fill("-1.5")
    await tab.field("Reason", tab.dialog).fill("Came late")
    await tab.button("Adjust", tab.dialog).click()
    await phone.shows("Came late")
    await tab.button("Start the final now").click()
    await event.end((await event.round(2))["tables"][0], winner=ada.id)

    for each in (tab, phone):
        await expect(each.region("Now")).to_contain_text("Ada wins")
    rows = phone.region("Standings").locator("tbody tr")
    await expect(rows).to_have_text([re.compile(r"^1Ada.*-1\.5"), re.compile("^2<b>Bob.*6")])
    async with tab.page.expect_download() as saving:
        await tab.button("Save as CSV").click()
    sheet = await (await saving.value).path()
    assert "'<b>Bob" in sheet.read_text("utf-8-sig")
    for screen in SCREENS:
        await tab.page.set_viewport_size(screen)
        assert await tab.faults() == [], screen


async def test_an_organiser_seats_by_hand_and_a_no_show_comes_back(visitor, browse):
    organiser, others = await visitor.new_account(), await guests(visitor, 3)
    event = await Event.open(organiser, others, table={"seats": 2})
    newcomer = await (await browse(visitor, **PHONE)).go(f"tournaments/{event.id}")
    await newcomer.button("Enter").click()
    await introduce(newcomer, "Zoë")
    await newcomer.shows("You are in.")

    tab = await (await browse(organiser)).go(f"tournaments/{event.id}")
    await tab.button("Seat the next round by hand…").click()
    for name, table in (("entrant 0", 1), ("entrant 2", 1), ("entrant 1", 2), ("Zoë", 2)):
        await tab.field(name, tab.dialog).fill(str(table))
    await tab.button("Start the round").click()
    first, second = (await event.round(1))["tables"]
    assert first["players"] == [others[0].id, others[2].id]

    await link(newcomer, "Go to your table, number 2").click()
    await newcomer.button("Menu").click()
    await newcomer.button("Resign…").click()
    await newcomer.shows("withdrawn from the tournament")
    await newcomer.button("Resign", newcomer.dialog).click()
    await link(newcomer, "Back to the tournament").click()
    await newcomer.button("Enter again").click()
    await newcomer.shows("You are in.")
    assert (await event.standings())[second["players"][1]]["withdrawn"] is False

    await link(tab, "Big screen").click()
    await expect(tab.page.locator("#masthead")).to_be_hidden()
    assert await tab.faults() == []
    await link(newcomer, "Lobby").click()
    ok(await event.do("cancel"))
    await newcomer.shows("Your tournament was cancelled.")
    await tab.shows("The organiser called it off.")
