"""Choosing whom to play. The two sides are at different replicas."""

import re
import uuid
from urllib.parse import urlencode

import pytest
from playwright.async_api import expect

from tests.support.callers import ok
from tests.web.tabs import PHONE, in_browser

pytestmark = in_browser


async def test_a_player_is_invited_from_their_profile_and_accepts_from_the_help(visitors, browse):
    ada, bo = await visitors[0].sign_up("Ada"), await visitors[1].sign_up("Bo")
    guest = await (await browse(bo, **PHONE)).go("help")
    host = await (await browse(ada)).go(f"players/{bo.id}")
    await host.button("Invite to a game").click()
    await expect(host.field("Seat 2").locator(":checked")).to_have_text("Invite Bo")
    await expect(host.field("Time bank")).to_be_disabled()
    await host.field("Time for each move").select_option("1 hour")
    await host.field("Time bank").select_option("5 minutes")
    await host.field("Label").fill("<i>Friday</i>")
    await host.field("Shuffle the seats").check()
    await host.field("Private").check()
    await host.button("Create game").click()

    await guest.shows("Ada invites you to a game.")
    await guest.button("1 invitation").click()
    await expect(guest.dialog).to_contain_text("<i>Friday</i>")
    assert await guest.faults() == []
    await guest.button("Accept").click()
    await guest.reaches(0)
    await host.reaches(0)
    await expect(guest.button("1 invitation")).to_have_count(0)
    game = await bo.read(guest.game)
    assert (game["bank_seconds"], game["shuffle_seats"]) == (300, True)


async def test_invitations_go_when_declined_or_cancelled_and_a_second_one_is_news(visitors, browse):
    ada, bo = await visitors[0].sign_up("Ada"), await visitors[1].sign_up("Bo")
    first, second = [await ada.create(invited=[bo.id], label=name) for name in ("First", "Second")]
    tab = await (await browse(bo)).go("games")
    await tab.button("2 invitations").click()

    await tab.button("Decline", tab.dialog.get_by_role("listitem").filter(has_text="First")).click()
    await expect(tab.dialog.get_by_role("listitem")).to_have_count(1)
    assert [seat["player"]["id"] for seat in (await ada.read(first))["declined_seats"]] == [bo.id]
    ok(await ada.do("cancel", second))
    await expect(tab.dialog).to_have_count(0)
    await expect(tab.page.get_by_role("button", name="invitation")).to_have_count(0)

    await tab.page.locator("#notices").evaluate("notices => notices.replaceChildren()")
    ok(await ada.do("invitations", first, {"player": bo.id}))
    await tab.shows("Ada invites you to a game.")


async def test_a_bot_is_offered_only_for_tables_that_it_takes(visitors, browse):
    name = f"Bot {uuid.uuid4().hex[:8]}"
    ada, bot = await visitors[0].sign_up(), await visitors[1].new_account(name, kind="bot")
    untimed = await ada.create(label="Untimed")
    await ada.create(3, label="Large", clock={"move_seconds": 60})
    game = await ada.create(label="Suitable", clock={"move_seconds": 3600})
    socket = await bot.connect("?" + urlencode({"accepting": "true", "terms": '{"max_seats":2}'}))
    tab = await (await browse(ada)).go("lobby")
    row = tab.region("Bots online").get_by_role("listitem").filter(has_text=name)
    await expect(row).to_contain_text("5 seconds to 1 hour a move · 2 players")

    await tab.button("Invite", row).click()
    await expect(tab.dialog.get_by_role("listitem")).to_have_text([re.compile("^Suitable")])
    await tab.button("Invite here").click()
    await expect(tab.region("Seats")).to_contain_text(name)
    invitation = await socket.until(lambda message: message["type"] == "invitation")
    assert invitation["game"]["id"] == game["id"]
    ok(await bot.do("leave", game, {"reason": "busy"}))
    await tab.shows("They have enough games for now.")

    await tab.go(f"new?with={bot.id}")
    await tab.field("Time for each move").select_option("1 day")
    await tab.shows(f"{name} plays only with 5 seconds to 1 hour a move.")
    await expect(tab.button("Create game")).to_be_disabled()
    await tab.open(untimed)
    await tab.button("Invite…").click()
    await tab.shows(f"{name} plays only with a clock.")
    await expect(tab.button(name)).to_have_count(0)
    assert await tab.faults() == []


async def test_an_organiser_seats_others_by_their_links(visitors, browse):
    organiser = await visitors[0].sign_up("Organiser")
    ada, bo = [await visitors[1].sign_up(name) for name in ("Ada", "Bo")]
    tab = await (await browse(organiser, **PHONE)).go("new")
    await tab.field("Table").select_option("2 players")
    await tab.field("Host without playing").check()

    async def paste(text):
        await tab.field("Link to their profile").fill(text)
        await tab.button("Invite", tab.dialog).click()

    await tab.field("Seat 1").select_option("Invite someone…")
    await paste("Ada")
    await tab.shows("That is not a link to a profile")
    assert await tab.faults() == []
    await paste(f" <{tab.home}#/players/{ada.id}>.")
    await expect(tab.dialog).to_have_count(0)
    await tab.field("Seat 2").select_option("Invite someone…")
    await paste(ada.id)
    await tab.shows("Ada is at this table already.")
    await paste(bo.id.upper())
    await expect(tab.dialog).to_have_count(0)
    await tab.button("Create game").click()

    await expect(tab.region("Seats")).to_contain_text("Bo")
    game = await organiser.read(tab.game)
    assert (game["you"], game["invited"]) == (None, [ada.id, bo.id])


@pytest.mark.own_server
async def test_a_rated_match_keeps_to_people(visitor, browse):
    ada, bo = await visitor.new_account("Ada"), await visitor.new_account("Bo")
    tab = await (await browse(ada)).go("lobby")
    await tab.field("Table").select_option("2 players")
    await tab.field("Opponents").select_option("People only")
    await tab.field("Rated").check()
    await tab.button("Find a match").click()
    await tab.shows("Waiting for 1 more player")

    wish, bot = {"seats": 2, "rated": True}, await visitor.new_account(kind="bot")
    assert ok(await bot.post("/v1/matchmaking", wish))["id"] != tab.game["id"]
    game = ok(await bo.post("/v1/matchmaking", wish | {"opponents": "humans"}))
    await tab.reaches(0)
    assert (game["id"], game["rated"]) == (tab.game["id"], True)
