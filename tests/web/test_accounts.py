"""Accounts, the leaderboard, and the pages that only inform."""

import uuid

import pytest
from playwright.async_api import expect

from tests.support.callers import PASSWORD, ok
from tests.support.tables import Table
from tests.web.tabs import PHONE, in_browser

pytestmark = in_browser


async def submit(tab, heading, verb, username, password):
    section = tab.region(heading)
    await tab.field("Username", section).fill(username)
    await tab.field("Password", section).fill(password)
    await tab.button(verb, section).click()


async def test_a_guest_makes_an_account_logs_out_and_finds_their_game_again(visitor, browse):
    ada, username = await visitor.sign_up("Ada"), uuid.uuid4().hex
    await ada.create(visibility="private")
    tab = await (await browse(ada, **PHONE)).go("account")

    await submit(tab, "Create an account", "Create account", username, PASSWORD)
    await tab.shows("Your account is ready.")
    await tab.button("Log out").click()
    await submit(tab, "Log in", "Log in", username, "not the password")
    await expect(tab.region("Log in").get_by_role("alert")).to_contain_text("password")
    tab.excuse("status of 401")
    assert await tab.faults() == []
    await submit(tab, "Log in", "Log in", f" {username.upper()} ", PASSWORD)
    await expect(tab.page.get_by_role("listitem")).to_contain_text(["Ada"])
    await expect(tab.page).to_have_title("My games · Boardroom")


async def test_a_token_that_is_ended_elsewhere_logs_the_page_out(visitor, browse):
    table = await Table.open(visitor)
    tab = await (await browse(table.mover)).open(table.game)
    await expect(tab.log).to_contain_text("The order of play")

    ok(await table.mover.call("DELETE", "/v1/tokens/current"))
    await expect(tab.page.get_by_role("link", name="Log in")).to_be_visible()
    await expect(tab.prompt).to_contain_text("Watching")


@pytest.mark.own_server
async def test_the_winner_of_a_rated_game_leads_the_loser_on_the_leaderboard(visitor, browse):
    winner, loser = [await visitor.new_account(name) for name in ("Rated winner", "Rated loser")]
    tab = await (await browse(winner)).go("new")
    await tab.field("Table").select_option("2 players")
    await tab.field("Rated").check()
    await tab.button("Create game").click()
    await tab.shows("Waiting for 1 more player")
    game = ok(await loser.do("join", tab.game))
    ok(await loser.do("leave", game))

    await tab.page.get_by_role("link", name="Leaderboard").click()
    await expect(tab.page.get_by_role("rowheader", name="Rated ")).to_have_text(
        ["Rated winner", "Rated loser"]
    )
    rating = ok(await winner.get("/v1/me"))["rating"]
    await expect(tab.page.get_by_role("row", name="Rated winner")).to_contain_text(str(rating))
    assert await tab.faults() == []
    await tab.page.get_by_role("link", name="Rated loser").click()
    await expect(tab.page.get_by_role("heading", level=1)).to_have_text("Rated loser")


async def test_how_to_play_reads_well_in_the_chosen_theme(visitor, browse):
    tab = await (await browse(visitor, color_scheme="light", **PHONE)).go("help")
    await tab.button("Settings").click()
    await tab.field("Theme").select_option("Dark")
    await tab.page.reload()

    await tab.shows("You start with $6,000 and 6 tiles")
    await expect(tab.page.locator("html")).to_have_css("color-scheme", "dark")
    assert await tab.faults() == []
