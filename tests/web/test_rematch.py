"""A rematch of a private game, with each player on a replica of their own."""

import re

import pytest_asyncio
from playwright.async_api import expect

from tests.support.callers import ok
from tests.support.tables import Table
from tests.web.tabs import PHONE, in_browser

pytestmark = in_browser


@pytest_asyncio.fixture(loop_scope="session")
async def offered(visitors, browse):
    """A finished table, the tab of Ada, who has asked for a rematch, and that of Bo."""
    players = [await v.sign_up(name) for v, name in zip(visitors, ("Ada", "Bo"), strict=True)]
    table = await Table.seat(players, visibility="private")
    ok(await players[1].do("chat", table.game, {"text": "well played"}))
    ok(await players[1].do("resign", table.game))
    ada = await (await browse(players[0])).open(table.game)
    bo = await (await browse(players[1], **PHONE)).open(table.game)
    await ada.button("Rematch").click()
    await expect(ada.region("Seats")).to_contain_text(re.compile("Bo.*Invited"))
    await expect(bo.region("Result")).to_contain_text("Ada offers a rematch.")
    return table, ada, bo


async def test_the_players_talk_across_both_tables_and_one_accepts(offered):
    table, ada, bo = offered
    await bo.in_view(".offer")
    assert await bo.faults() == []

    await bo.say("a quick one?")
    await expect(ada.messages.locator("p")).to_have_text(["Bo well played", "Bo a quick one?"])
    await ada.say("yes")
    await expect(bo.messages).to_contain_text("Ada yes")
    await bo.button("Accept").click()

    for tab in (ada, bo):
        await tab.reaches(0)
        assert tab.game["id"] == (await table.refresh())["rematch"]
        await expect(tab.page.locator(".chat .lines p")).to_have_count(3)


async def test_a_decline_is_told_and_a_cancelled_rematch_can_be_offered_anew(offered):
    table, ada, bo = offered

    await bo.button("Decline").click()
    await ada.shows("Bo declined the rematch.")
    await bo.shows("You have no seat in the rematch.")
    await expect(bo.button("Accept")).to_have_count(0)
    await ada.page.reload()
    await ada.shows("Bo declined the rematch.")

    await ada.button("Cancel game").click()
    await ada.button("Cancel the game").click()
    await bo.shows("The rematch was called off.")
    await ada.open(table.game)
    await ada.shows("The others have declined. They can still ask you.")
    await expect(ada.button("Rematch")).to_have_count(0)
    await bo.button("Rematch").click()
    await expect(bo.region("Seats")).to_contain_text(re.compile("Ada.*Invited"))
    await expect(ada.button("Accept")).to_be_visible()


async def test_a_rematch_that_would_be_refused_is_not_offered(visitor, browse):
    table = await Table.open(visitor, players=3)
    ada, bo, cy = table.players
    for player in (bo, cy):
        ok(await player.do("resign", table.game))

    async def withdraw_an_offer(asker, *decliners):
        rematch = ok(await asker.do("rematch", table.game))
        for player in decliners:
            ok(await player.do("leave", rematch))
        ok(await asker.do("cancel", rematch))

    await withdraw_an_offer(ada, bo)
    await withdraw_an_offer(ada)
    tab = await (await browse(ada)).open(table.game)
    await tab.shows("You have withdrawn two offers. The others can still ask.")
    await expect(tab.button("Rematch")).to_have_count(0)

    # The last offer does not show that Bo declined the first, so only the server knows.
    table = await Table.seat([ada, bo, cy])
    for player in (bo, cy):
        ok(await player.do("resign", table.game))
    await withdraw_an_offer(cy, bo)
    await withdraw_an_offer(ada, cy)
    await tab.open(table.game)
    await tab.shows("The rematch was called off.")
    await tab.button("Rematch").click()
    await tab.shows("The others have declined. They can still ask you.")
    tab.excuse("status of 409")
    await expect(tab.button("Rematch")).to_have_count(0)
