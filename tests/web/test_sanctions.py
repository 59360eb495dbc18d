"""What a banned or muted player is told, and that the page works again afterwards."""

from playwright.async_api import expect

from tests.support.callers import ok
from tests.support.operators import new_key
from tests.support.tables import Table
from tests.web.forms import link, log_in, playing_as, stored_token
from tests.web.tabs import PHONE, in_browser

pytestmark = in_browser

REASON = "<b>spam</b>; twice"


async def impose(key, act, player, terms=None):
    ok(await key.post(f"/v1/admin/players/{player.id}/{act}", terms))


async def come_back_to(tab):
    """A page that is looked at again asks at once, and not only every half a minute."""
    await tab.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")


async def test_a_ban_is_explained_everywhere_and_the_same_token_works_after_it(
    serve, visit, browse
):
    visitor = visit(serve(contact="help@example.com"))
    key, pest = (
        await new_key(visitor),
        await playing_as(account := await visitor.new_account("Pest")),
    )
    tab = await (await browse(pest, **PHONE)).go("lobby")
    await tab.shows("No table is waiting")
    tab.tolerate("status of 403")
    notice = tab.page.locator("#logged-out")

    await impose(key, "ban", pest, {"reason": REASON, "seconds": 3600})
    await expect(notice).to_contain_text("You are banned from this site until")
    await expect(notice).to_contain_text(f"The reason: {REASON}")
    await expect(link(tab, "help@example.com")).to_have_attribute("href", "mailto:help@example.com")
    await tab.button("Find a match").click()
    await expect(tab.dialog).to_contain_text(REASON)
    await tab.go("account")
    await tab.page.reload()
    await expect(notice).to_contain_text(REASON)
    await log_in(tab, account)
    await expect(tab.region("Log in").get_by_role("alert")).to_contain_text(
        f"Contact: help@example.com. The reason: {REASON}"
    )
    await expect(tab.button("Create account")).to_have_count(0)
    assert await tab.faults() == []

    await impose(key, "ban", pest, {"reason": "a short one", "seconds": 4})
    await come_back_to(tab)
    await expect(notice).to_contain_text("a short one")
    await expect(tab.region("Sessions")).to_be_visible()
    await expect(notice).to_be_empty()
    assert await stored_token(tab) == pest.token

    tab.tolerate("status of 401")
    ok(await account.call("DELETE", "/v1/me"))
    await expect(notice).to_have_text("Your account was deleted.")


async def test_a_muted_player_is_told_why_in_the_place_of_the_chat_box(visitor, browse):
    key, table = await new_key(visitor), await Table.open(visitor)
    me = table.players[0]
    tab = await (await browse(me, **PHONE)).open(table.game)
    await tab.say("before")
    await expect(tab.messages).to_contain_text("before")
    notice = tab.region("Log and chat").get_by_role("status")

    await impose(key, "mute", me, {"reason": REASON, "seconds": 3600})
    await tab.say("after")
    await expect(notice).to_contain_text("A moderator has muted you until")
    await expect(tab.button("Send")).to_have_count(0)
    tab.excuse("status of 403")
    await tab.page.reload()
    await tab.button("Chat").click()
    await expect(notice).to_contain_text(f"The reason: {REASON}")
    await expect(tab.button("Send")).to_have_count(0)
    assert await tab.faults() == []

    await impose(key, "unmute", me)
    await come_back_to(tab)
    await tab.button("Send").click()
    await expect(tab.messages.locator("p")).to_have_text(["seat 0 before", "seat 0 after"])
