"""Accounts, the leaderboard, and the pages that only inform."""

import json
import uuid

import pytest
from playwright.async_api import expect

from tests.support.callers import PASSWORD, ok
from tests.support.tables import Table
from tests.web.forms import give_password, link, log_in, playing_as, scopes, stored_token, submit
from tests.web.tabs import PHONE, SMALL_PHONE, in_browser

pytestmark = in_browser


async def test_a_guest_makes_an_account_logs_out_and_finds_their_game_again(visitor, browse):
    ada, username = await visitor.sign_up("Ada"), uuid.uuid4().hex
    await ada.create(visibility="private")
    tab = await (await browse(ada, **PHONE)).go("account")

    await submit(tab, "Create an account", "Create account", username, PASSWORD)
    await tab.shows("Your account is ready.")
    assert await scopes(ada.with_token(await stored_token(tab))) == ["play"]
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
    await expect(tab.page.get_by_role("link", name="Log in", exact=True)).to_be_visible()
    await expect(tab.prompt).to_contain_text("Watching")
    await tab.shows("this session was ended in another tab or program")


@pytest.mark.own_server
async def test_the_winner_of_a_rated_game_leads_the_loser_on_the_leaderboard(visitor, browse):
    winner, loser = [await visitor.new_account(name) for name in ("Rated winner", "Rated loser")]
    tab = await (await browse(winner)).go("new")
    await tab.field("Table").select_option("2 players")
    await tab.field("Rated").check()
    await tab.button("Create game").click()
    await tab.shows("Waiting for 1 more player")
    table = Table([winner, loser], ok(await loser.do("join", tab.game)))
    await table.play(6)
    ok(await loser.do("resign", table.game))

    await tab.page.get_by_role("link", name="Leaderboard").click()
    await expect(tab.page.get_by_role("rowheader", name="Rated ")).to_have_text(
        ["Rated winner", "Rated loser"]
    )
    rating = ok(await winner.get("/v1/me"))["rating"]
    await expect(tab.page.get_by_role("row", name="Rated winner")).to_contain_text(str(rating))
    await tab.resize(SMALL_PHONE, text_pixels=24)
    assert await tab.faults() == []
    await tab.page.get_by_role("link", name="Rated loser").first.click()
    await expect(tab.page.get_by_role("heading", level=1)).to_have_text("Rated loser")
    fallen = ok(await loser.get("/v1/me"))["rating"]
    await expect(tab.region("Rating history")).to_contain_text(f"1000 → {fallen}")
    await expect(tab.region("Rating history").locator(".fell")).to_contain_text(str(1000 - fallen))
    assert await tab.faults() == []


async def test_how_to_play_reads_well_in_the_chosen_theme(visitor, browse):
    tab = await (await browse(visitor, color_scheme="light", **PHONE)).go("help")
    await tab.button("Settings").click()
    await tab.field("Theme").select_option("Dark")
    await tab.page.reload()

    await tab.shows("You start with $6,000 and 6 tiles")
    await expect(tab.page.locator("html")).to_have_css("color-scheme", "dark")
    assert await tab.faults() == []


async def test_a_browser_that_was_closed_says_that_a_new_password_logged_it_out(visitor, browse):
    ada = await visitor.new_account("Ada")
    game = await ada.create(visibility="private")
    tab = await browse(await playing_as(ada))
    change = {"password": "a newer password", "current_password": PASSWORD}
    ok(await ada.call("PATCH", "/v1/me", change))

    await tab.go("games")
    await tab.shows("You were logged out. Log in to see your games.")
    await tab.shows("because your password was changed")
    assert await tab.faults() == []
    await tab.go(f"games/{game['id']}")
    await tab.page.reload()
    await expect(tab.page.get_by_role("heading", level=1)).to_have_text("You were logged out")
    tab.excuse("status of 40[14]")

    await link(tab, "Log in again").click()
    await log_in(tab, ada, "a newer password")
    await tab.shows("Waiting for 1 more player")
    await expect(tab.page.get_by_text("You were logged out")).to_have_count(0)


async def test_a_newcomers_username_stays_private_and_a_taken_one_leaves_no_guest(visitor, browse):
    taken, username = await visitor.new_account(), f"{uuid.uuid4().hex[:8]}@example.com"
    tab = await (await browse(visitor)).go("account")
    await tab.field("Your name").fill("Grace")
    async with tab.page.expect_response("**/v1/players") as signing_up:
        await submit(tab, "Create an account", "Create account", taken.username)
    guest = await (await signing_up.value).json()
    await tab.shows("Another account has that username. Choose another.")
    tab.excuse("status of 409")
    assert await stored_token(tab) is None
    assert (await visitor.with_token(guest["token"]).get("/v1/me")).status_code == 401

    await submit(tab, "Create an account", "Create account", username)
    await tab.shows("Your account is ready.")
    me = ok(await visitor.with_token(await stored_token(tab)).get("/v1/me"))
    assert (me["name"], me["username"], me["scope"]) == ("Grace", username, "play")


async def test_a_guest_who_logs_in_is_warned_and_leaves_no_seat_behind(visitor, browse):
    host, bo = await visitor.sign_up("Host"), await visitor.new_account("Bo")
    game, guest = await host.create(3, visibility="private"), await visitor.sign_up("Guest")
    in_play, held = await Table.seat([guest, host]), await host.create(invited=[guest.id])
    tab = await (await browse(guest)).go(f"games/{game['id']}?invite={game['invite']}")
    await tab.button("Take a seat").click()
    await tab.shows("Waiting for 1 more player")
    await tab.page.get_by_role("banner").get_by_role("link", name="Guest").click()
    await tab.page.reload()

    await log_in(tab, bo)
    await expect(tab.dialog).to_contain_text("resign your games in play")
    await tab.button("Go back").click()
    await expect(tab.region("Log in").locator("form")).not_to_have_attribute("aria-busy", "true")
    await log_in(tab, bo, "not the password")
    await tab.button("Log in anyway").click()
    await tab.shows("The username or the password is wrong.")
    tab.excuse("status of 401")
    assert (await stored_token(tab), (await guest.read(game))["you"]) == (guest.token, 1)

    await log_in(tab, bo)
    await tab.button("Log in anyway").click()
    await tab.button("Take a seat").click()
    await expect(tab.region("Seats").locator(".seats .name")).to_have_text(["Host", "Bo"])
    assert (await host.read(in_play.game))["seats"][0]["resigned"]
    assert (await host.read(held))["held_seats"] == []


async def test_a_new_games_choices_outlive_logging_in(visitor, browse):
    ada, friend = await visitor.new_account("Ada"), await visitor.sign_up("Friend")
    tab = await (await browse(visitor)).go("new")
    await tab.field("Rules").select_option("Classic")
    await tab.field("Others’ cash").select_option("Hidden")
    await tab.field("Time for each move").select_option("1 hour")
    await tab.field("Time bank").select_option("5 minutes")
    await tab.field("Seat 2").select_option("Bot: Random")
    await tab.field("Seat 3").select_option("Invite someone…")
    await tab.field("Link to their profile").fill(friend.id)
    await tab.button("Invite", tab.dialog).click()
    await tab.field("Label").fill("Friday")
    await tab.field("Private").check()
    await tab.button("Create game").click()
    await tab.dialog.get_by_role("link", name="Log in").click()
    await tab.shows("Forgotten your password? Ask whoever runs this site for a new one.")
    await tab.page.reload()
    await log_in(tab, ada)

    await tab.button("Create game").click()
    await tab.shows("Waiting for 2 more players")
    game = await ada.read(tab.game)
    assert (game["visibility"], game["ruleset"], game["label"]) == ("private", "classic", "Friday")
    assert (game["options"]["holdings"], game["bank_seconds"]) == ("hidden", 300)
    assert (game["seats"][1]["player"]["name"], game["invited"]) == ("random", [friend.id])


async def test_a_guest_at_a_rated_table_makes_an_account_and_comes_back(visitor, browse):
    host, guest = await visitor.new_account("Host"), await visitor.sign_up()
    await host.create(3, rated=True, clock={"move_seconds": 3600})
    tab = await (await browse(guest)).go(f"players/{host.id}")
    await tab.button("Join").click()
    await link(tab, "Create an account or log in").click()
    await submit(tab, "Create an account", "Create account", uuid.uuid4().hex)
    await tab.button("Join").click()
    await tab.shows("Waiting for 1 more player")


async def test_a_new_password_needs_the_old_and_keeps_this_browsers_tabs_in(visitors, browse):
    ada = await visitors[0].new_account("Ada")
    elsewhere = await (await browse((await playing_as(ada)).on(visitors[1].server))).go("games")
    tab = await (await browse(await playing_as(ada))).go("account")
    sibling = await tab.page.context.new_page()
    await sibling.goto(f"{tab.home}#/games")
    await expect(sibling.get_by_text("No game is waiting for you.")).to_be_visible()

    await tab.field("New password").fill("a newer password")
    for verb, kind in (("Show", "text"), ("Hide", "password")):
        await tab.button(verb).click()
        await expect(tab.field("New password")).to_have_attribute("type", kind)
    await tab.field("Your password").fill("a guess")
    await tab.button("Change password").click()
    await tab.shows("That is not your password.")
    tab.excuse("status of 401")

    async def answer_last(route):
        """So that the other tabs hear of their token's end before this one has the new."""
        answer = await route.fetch()
        await elsewhere.shows("You were logged out")
        gave_up.append(await sibling.get_by_text("You were logged out").count())
        await route.fulfill(response=answer)

    gave_up = []
    await tab.page.route("**/v1/me", answer_last, times=1)
    await tab.field("Your password").fill(PASSWORD)
    await tab.button("Change password").click()
    await tab.shows("Your password is changed.")

    assert gave_up == [0]
    elsewhere.tolerate("status of 401")
    await expect(sibling.get_by_text("No game is waiting for you.")).to_be_visible()
    assert await scopes(ada.with_token(await stored_token(tab))) == ["play"]


async def test_sessions_data_and_deletion_each_use_a_full_token_and_end_it(visitors, browse):
    ada = await visitors[0].new_account("Ada")
    game = await ada.create(visibility="private")
    phone = await (await browse((await playing_as(ada)).on(visitors[1].server))).go("games")
    # The page narrows a full token that it finds in storage.
    tab = await (await browse(ada, **PHONE)).go("account")
    await expect(tab.region("Sessions").get_by_role("listitem")).to_have_count(2)
    tokens = ok(await ada.get("/v1/tokens"))["items"]
    await expect(tab.region("Sessions").locator(".about b")).to_have_text(
        [token["device"] or "Unknown device" for token in tokens]
    )
    await expect(tab.region("Sessions")).to_contain_text("last used just now")
    assert await scopes(ada) == ["play", "play"]
    assert await tab.faults() == []

    await tab.button("End", tab.region("Sessions")).click()
    await give_password(tab, "End session")
    await phone.shows("You were logged out, because this session was ended from another device.")
    phone.tolerate("status of 401")
    await expect(tab.region("Sessions").get_by_role("listitem")).to_have_count(1)
    kept = ada.with_token(await stored_token(tab))
    assert await scopes(kept) == ["play"]

    await tab.button("Download my data").click()
    async with tab.page.expect_download() as downloading:
        await give_password(tab, "Download")
    data = json.loads((await (await downloading.value).path()).read_text())
    assert (data["player"]["id"], data["games"][0]["id"]) == (ada.id, game["id"])
    await expect(tab.dialog).to_have_count(0)
    assert await scopes(kept) == ["play"]

    await tab.button("Delete account").click()
    await give_password(tab, "Delete")
    await tab.shows("Your account is deleted.")
    await expect(tab.page.get_by_text("You were logged out")).to_have_count(0)
    assert (await kept.get("/v1/me")).status_code == 401
