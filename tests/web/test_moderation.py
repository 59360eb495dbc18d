"""Reports, blocks and the moderators' page, across two replicas."""

import asyncio
import re
import uuid
from datetime import datetime
from time import time

from playwright.async_api import expect

from tests.support.callers import PASSWORD, eventually, ok, refusal
from tests.support.servers import boardroom
from tests.support.tables import Table
from tests.support.tournaments import Event
from tests.web.forms import give_password, link, playing_as, scopes
from tests.web.tabs import PHONE, SMALL_PHONE, in_browser

pytestmark = in_browser


async def new_moderator(visitor):
    """With a play token, and no other."""
    account = await visitor.new_account("Mo")
    server = visitor.server
    await asyncio.to_thread(
        boardroom, "players", "promote", account.id, database_url=server.database_url
    )
    moderator = await playing_as(account)
    ok(await account.call("DELETE", "/v1/tokens/current"))
    return moderator


async def unlock(tab):
    await tab.field("Your password", tab.region("Locked")).fill(PASSWORD)
    await tab.button("Unlock").click()
    await expect(tab.region("Open reports")).to_be_visible()


async def test_a_player_is_blocked_from_their_profile_and_unblocked_from_the_account(
    visitors, browse
):
    ada, pest = await visitors[0].sign_up("Ada"), await visitors[1].sign_up("<b>Pest</b>")
    tab = await (await browse(ada, **PHONE)).go(f"players/{pest.id}")
    await tab.button("Report or block").click()
    await expect(tab.dialog).to_be_visible()
    assert await tab.faults() == []
    await tab.button("Block").click()
    await tab.shows("You have blocked <b>Pest</b>.")
    invitation = {"seats": 2, "invited": [ada.id]}
    assert refusal(await pest.post("/v1/games", invitation)) == (403, "blocked")

    await link(tab, "Ada").click()
    await tab.button("Unblock", tab.region("Blocked")).click()
    await tab.shows("You have blocked no one.")
    ok(await pest.post("/v1/games", invitation), 201)


async def test_a_report_reaches_a_moderator_who_acts_on_it(visitors, browse):
    name = f"Pest {uuid.uuid4().hex[:8]}"
    ada, pest = await visitors[0].sign_up("Ada"), await visitors[0].new_account(name)
    table = await Table.seat([ada, pest], visibility="private")
    ok(await pest.do("chat", table.game, {"text": "<script>rude</script>"}))
    reporter = await (await browse(ada)).go(f"players/{pest.id}")
    await reporter.button("Report or block").click()
    await reporter.field("What happened?").fill("Insults in the chat")
    await reporter.button("Send report").click()
    await reporter.shows("Your report has gone to the moderators.")
    await reporter.go("moderation")
    await reporter.shows("For moderators only")

    tab = await (await browse(await new_moderator(visitors[1]), **PHONE)).go("account")
    await link(tab, "Moderation").click()
    await unlock(tab)
    report = tab.region("Open reports").get_by_role("listitem").filter(has_text=name)
    await expect(report).to_contain_text("Insults in the chat")
    await expect(report).to_contain_text("<script>rude</script>")
    assert await tab.faults() == []

    await tab.field("Link or id").fill(f"{tab.home}#/games/{table.id}")
    await tab.button("Read chat", tab.region("A game")).click()
    await expect(tab.dialog).to_contain_text("<script>rude</script>")
    await tab.button("Call off the game").click()
    await tab.button("Call it off").click()
    await tab.shows("The game is called off.")
    tab.excuse("status of 404")
    await ada.wait_for(table.game, lambda game: game["status"] == "aborted")

    await tab.button("Ban", report).click()
    await tab.field("Erase their name and chat").check()
    await tab.button("Ban", tab.dialog).click()
    await tab.button("Close report", report).click()
    await expect(report).to_have_count(0)
    await expect(tab.region("Log")).to_contain_text("Ban and erase Banned player")

    await tab.field("Name, username or id").fill(pest.username)
    await tab.button("Find").click()
    await expect(tab.region("Players")).to_contain_text("Banned player")
    await tab.button("Unban").click()
    await tab.button("Rename", tab.region("Players")).click()
    await tab.field("New name").fill("Reformed")
    await tab.button("Rename", tab.dialog).click()
    await expect(tab.region("Players")).to_contain_text("Reformed")
    assert ok(await (await playing_as(pest)).get("/v1/me"))["name"] == "Reformed"

    await tab.button("Ban", tab.region("Players")).click()
    await tab.button("Ban", tab.dialog).click()
    await tab.shows("Reformed is banned until")
    database_url = pest.server.database_url
    await asyncio.to_thread(boardroom, "players", "delete", pest.id, database_url=database_url)
    await tab.field("Name, username or id").fill(pest.id)
    await tab.field("Banned players only").check()
    await tab.button("Find").click()
    await expect(tab.region("Players")).to_contain_text("Banned and deleted")
    await tab.resize(SMALL_PHONE, text_pixels=24)
    assert await tab.cut_off() == []
    await expect(tab.button("Rename", tab.region("Players"))).to_have_count(0)
    await tab.button("Unban").click()
    await tab.shows("No one matches.")


async def test_a_cheat_is_muted_banned_refunded_and_erased_from_a_new_report(visitor, browse):
    name = f"Cheat {uuid.uuid4().hex[:8]}"
    ada, cheat = await visitor.new_account("Ada"), await visitor.new_account(name)
    table = await Table.seat([cheat, ada], rated=True, clock={"move_seconds": 3600})
    await table.until_all_have_moved()
    ok(await ada.do("resign", table.game))
    lost = 1000 - ok(await ada.get("/v1/me"))["rating"]
    tab = await (await browse(await new_moderator(visitor), **PHONE)).go("moderation")
    await unlock(tab)

    ok(await ada.post("/v1/reports", {"player": cheat.id, "reason": "A bot", "game": table.id}))
    report = tab.region("Open reports").get_by_role("listitem").filter(has_text=name)
    offers = report.get_by_role("button")
    await expect(offers).to_have_text(["Read chat", "Rename", "Mute", "Ban", "Close report"])
    await tab.button("Read chat", report).click()
    await expect(tab.dialog).to_contain_text("This game is over.")
    await expect(tab.button("Call off the game")).to_have_count(0)
    await tab.button("Close", tab.dialog).click()

    for act, state, length in (("Mute", "Muted", "1 hour"), ("Ban", "Banned", "7 days")):
        await tab.button(act, report).click()
        await tab.field("For how long").select_option(length)
        await tab.field("Reason", tab.dialog).fill(f"<i>{length}")
        await tab.button(act, tab.dialog).click()
        await expect(report).to_contain_text(re.compile(f"{state} until .*: <i>{length}"))
    problem = (await cheat.get("/v1/me")).json()
    ends_in = datetime.fromisoformat(problem["until"].replace("Z", "+00:00")).timestamp() - time()
    assert (problem["reason"], round(ends_in / 3600)) == ("<i>7 days", 7 * 24)
    assert await tab.faults() == []

    await tab.button("Unmute", report).click()
    await expect(report).not_to_contain_text("Muted")
    await tab.button("Give losses back", report).click()
    await tab.button("Give back").click()
    await tab.shows(f"Opponents got {lost} points back.")
    await tab.button("Erase", report).click()
    await tab.button("Erase", tab.dialog).click()
    await expect(report).to_contain_text(re.compile("now Banned player.*<i>7 days"))
    await expect(tab.button("Erase", report)).to_have_count(0)
    await tab.button("Unban", report).click()
    await tab.shows("is no longer banned.")
    await expect(offers).to_have_text(["Read chat", "Rename", "Mute", "Ban", "Close report"])

    ok(await cheat.call("DELETE", "/v1/me"))
    await tab.button("Close report", report).click()
    await tab.button("Show closed reports").click()
    closed = tab.region("Closed reports").get_by_role("listitem").filter(has_text=name)
    await expect(closed.get_by_role("button")).to_have_text(["Read chat"])

    await tab.go(f"players/{ada.id}")
    correction = tab.region("Rating history").get_by_role("listitem").first
    await expect(correction).to_contain_text(re.compile(f"correction for cheating.*\\+{lost}"))
    await expect(correction.get_by_role("link")).to_have_count(0)


async def test_a_moderator_stops_a_tournament_and_erases_its_text(visitor, browse):
    event = await Event.open(await visitor.new_account(), name="A rude name")
    moderator = await new_moderator(visitor)
    tab = await (await browse(moderator)).go(f"tournaments/{event.id}")

    await tab.button("Erase and stop…").click()
    await give_password(tab, "Erase and stop")
    await tab.shows("A moderator stopped it.")
    await expect(tab.page.get_by_role("main")).not_to_contain_text("A rude name")
    assert (await event.read())["status"] == "cancelled"
    assert await scopes(moderator) == ["play"]


async def test_a_moderators_full_token_ends_on_leaving_or_closing_the_page(visitors, browse):
    moderator = await new_moderator(visitors[0])

    async def has_only_a_play_token():
        return await scopes(moderator) == ["play"]

    tab = await browse(moderator)
    for leave in (link(tab, "How to play").click, lambda: tab.page.goto("about:blank")):
        await tab.go("moderation")
        await unlock(tab)
        assert await scopes(moderator) == ["full", "play"]
        await leave()
        await eventually(has_only_a_play_token)
