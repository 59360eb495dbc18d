"""The ways into a game: against bots, from the lobby, by an invite and by matchmaking."""

import re

import pytest
from playwright.async_api import expect

from tests.support.callers import ok
from tests.web.forms import introduce, link, stored_token
from tests.web.tabs import PHONE, in_browser

pytestmark = in_browser


async def test_a_name_and_one_button_start_a_game_against_bots(visitor, browse):
    tab = await (await browse(visitor, **PHONE)).go()
    await tab.field("Your name").fill("  Ada ")
    assert await tab.faults() == []
    await tab.button("Play against bots").dblclick()

    await expect(tab.prompt).to_contain_text("Your move Place a tile")
    ada = visitor.with_token(next(m["token"] for m in tab.sent if m.get("token")))
    (game,) = ok(await ada.get("/v1/games", player="me"))["items"]
    assert [seat["player"]["name"] for seat in game["seats"]] == ["Ada", *["steady"] * 3]

    await tab.page.get_by_role("link", name="My games").click()
    await tab.page.get_by_role("link", name="Open", exact=True).first.click()
    await tab.page.locator(".board button.playable").first.tap()
    await expect(tab.log).to_contain_text("Ada placed")


async def test_a_private_game_is_set_up_and_joined_by_its_link(visitor, browse):
    ada = await visitor.sign_up()
    host = await (await browse(ada)).go("new")
    await host.field("Rules").select_option("Classic")
    await host.field("Table").select_option("5 players")
    await host.field("Time for each move").select_option("1 day")
    await host.field("Seat 2").select_option("Bot: Random")
    await host.field("Others’ cash").select_option("Hidden")
    await host.field("Private").check()
    assert await host.faults() == []
    await host.button("Create game").click()
    invite = await host.field("Invite link").input_value()
    assert await host.faults() == []

    friend = await (await browse(visitor)).go(f"games/{host.game['id']}")
    await friend.shows("No such game")
    friend.excuse("status of 404")
    await friend.page.goto(await host.field("Link to watch").input_value())
    await friend.shows("You can watch this game. A seat needs its invite link.")
    assert (await ada.read(host.game))["invite"] not in friend.page.url
    await friend.page.goto(f"{invite}).")  # As it is copied out of a sentence.
    await friend.button("Take a seat").click()
    await introduce(friend, "Bo")
    await expect(host.region("Seats").locator(".name")).to_have_text(["ada", "Random", "Bo"])
    await host.button("Remove Random").click()
    await host.button("Add Steady").click()
    await expect(host.region("Seats").locator(".name")).to_have_text(["ada", "Bo", "Steady"])
    await host.button("Start with 3").click()

    await expect(friend.page.locator(".rack-tile")).to_have_count(6)
    game = await ada.read(host.game)
    chosen = (game["ruleset"], game["options"]["holdings"], game["clock"], game["visibility"])
    assert chosen == ("classic", "hidden", {"move_seconds": 86400}, "private")


@pytest.mark.own_server
async def test_the_lobby_shows_a_new_table_and_a_removed_player_is_told(visitor, browse):
    host, bo = await visitor.sign_up("Lobby host"), await visitor.sign_up("Bo")
    tab = await (await browse(bo)).go("lobby")
    await tab.shows("Quick match")
    game = await host.create(3)

    await tab.button("Join", tab.page.get_by_role("listitem").filter(has_text="Lobby host")).click()
    await tab.shows("Waiting for 1 more player")
    ok(await host.call("DELETE", f"/v1/games/{game['id']}/players/{bo.id}"))
    await tab.shows("The host has removed you")
    await expect(tab.region("Open tables").get_by_role("listitem")).to_contain_text("Watch")
    await expect(tab.button("Join")).to_have_count(0)
    assert await tab.faults() == []
    await tab.open(game)
    await tab.shows("The host has removed you from this table.")


@pytest.mark.own_server
async def test_a_search_follows_its_player_round_the_site_and_calls_them_back(visitor, browse):
    tab = await (await browse(visitor, **PHONE)).go("lobby")
    bar = tab.page.locator("#seat-bar")

    async def search(seats):
        await tab.field("Table").select_option(f"{seats} players")
        await tab.button("Find a match").click()
        if not await stored_token(tab):
            await introduce(tab, "Ada")
        await tab.shows(f"Waiting for {seats - 1} more player")
        await expect(bar).to_have_text("")
        await tab.page.go_back()
        await expect(bar).to_contain_text(f"Searching for a match: 1 of {seats} seats taken")

    async def tables():
        ada = visitor.with_token(await stored_token(tab))
        return ok(await ada.get("/v1/games", player="me", status="waiting"))["items"]

    await search(4)
    await tab.button("Cancel", bar).click()
    await expect(bar).to_have_text("")
    assert await tables() == []
    await search(3)
    await search(2)
    assert [table["seat_count"] for table in await tables()] == [2]

    await tab.go("help")
    await tab.page.reload()
    await expect(bar).to_contain_text("Searching")
    assert await tab.faults() == []
    game = ok(await (await visitor.sign_up("Bo")).post("/v1/matchmaking", {"seats": 2}))
    await expect(bar).to_contain_text("Your game has started.")
    await expect(tab.page).to_have_title(re.compile("^● Your"))
    await tab.page.reload()
    await tab.page.get_by_text("At the table").scroll_into_view_if_needed()
    await tab.in_view("#seat-bar .summons")
    await link(tab, "Go to the game").click()
    await expect(tab.page.get_by_role("timer")).to_be_visible()
    await expect(bar).to_have_text("")
    assert tab.game["id"] == game["id"]


async def test_leaving_a_table_just_as_it_starts_does_not_resign(visitor, browse):
    ada, bo = await visitor.sign_up(), await visitor.sign_up()
    game = await ada.create()
    tab = await (await browse(ada)).open(game)

    async def start_first(route):
        ok(await bo.do("join", game))
        await route.continue_()

    await tab.page.route(re.compile("/leave"), start_first)
    await tab.button("Leave").click()
    await tab.shows("you keep your seat")
    await tab.reaches(0)
    assert (await ada.read(game))["status"] == "playing"
    tab.excuse("status of 409")


async def test_a_host_can_cancel_and_a_guest_can_leave(visitor, browse):
    ada, bo = await visitor.sign_up(), await visitor.sign_up()
    game = await ada.create(3)
    ok(await bo.do("join", game))
    guest, host = [await (await browse(player)).open(game) for player in (bo, ada)]

    await guest.button("Leave").click()
    await host.shows("Waiting for 2 more players")
    await host.button("Cancel game").click()
    await host.button("Cancel the game").click()
    await expect(host.region("Result")).to_contain_text("The host cancelled it.")
