"""Following the links in real mails."""

import re

import pytest_asyncio
from playwright.async_api import expect

from tests.support.callers import PASSWORD, ok
from tests.support.mail import MailServer, new_address
from tests.support.tables import Table
from tests.web.forms import give_password, link, playing_as, scopes, stored_token
from tests.web.tabs import PHONE, in_browser

pytestmark = in_browser


@pytest_asyncio.fixture(loop_scope="session")
async def smtp():
    """As for other tests, but on the browser's event loop."""
    server = await MailServer().start()
    yield server
    await server.stop()


@pytest_asyncio.fixture(loop_scope="session")
async def site(serve, visit, smtp):
    server = serve(wait=False)
    server.kill()
    server.settings |= smtp.settings | {"public_url": server.url}
    return visit(server.start())


def links_in(mail):
    return re.findall(r"http://\S+", mail.get_content())


async def test_one_who_forgot_their_password_gets_back_in_by_mail_and_moves(site, smtp, browse):
    ada = await smtp.reader(site, "Ada")
    settings = {"ruleset": "too-big-to-fail", "first_seat": 0, "visibility": "private"}
    table = await Table.seat([ada, await site.sign_up("Bo")], **settings)
    move, tab = await table.next_move(), await browse(site, **PHONE)
    tab.tolerate("status of 404")

    await tab.page.goto(links_in(await smtp.next_to(ada.address))[0])
    await link(tab, "Log in").last.click()
    await link(tab, "Forgotten your password?").click()
    await tab.field("Address").fill(f" {ada.address.upper()} ")
    assert await tab.faults() == []
    await tab.button("Send me a link").click()
    await tab.shows("Look in your mail")

    (reset,) = links_in(await smtp.next_to(ada.address))
    await tab.page.goto(reset)
    await tab.field("New password").fill("a new password")
    assert await tab.faults() == []
    await tab.button("Set password").click()
    await tab.region("Your move").get_by_role("link", name="Open").click()
    await tab.play(move)
    await table.players[1].wait_for(table.game, lambda game: game["state"]["move_number"])
    assert await scopes(ada.with_token(await stored_token(tab))) == ["play"]

    await tab.page.goto(reset)
    await tab.field("New password").fill("another password")
    await tab.button("Set password").click()
    await tab.shows("This link has been used")
    tab.excuse("status of 422")
    await link(tab, "My games").click()
    await tab.shows("Ada and Bo")


async def test_an_address_is_given_confirmed_stopped_and_removed(site, smtp, browse):
    ada, address = await site.new_account("Ada"), new_address()
    tab = await (await browse(await playing_as(ada), **PHONE)).go("account")
    card = tab.region("Mail")
    await tab.field("Your password", card).fill(PASSWORD)
    await tab.field("Address", card).fill("ada@example")
    await tab.button("Send a link").click()
    await expect(card.get_by_role("alert")).to_contain_text("The address must be like")
    tab.excuse("status of 422")
    await tab.field("Address", card).fill(address)
    await tab.button("Send a link").click()
    await expect(card).to_contain_text(f"A link is on its way to {address}")
    await expect(card.get_by_text("A link is on its way")).to_be_in_viewport()
    assert await tab.faults() == []

    await tab.page.goto(links_in(await smtp.next_to(address))[0])
    await tab.button("Confirm").click()
    await tab.shows("Your address is confirmed")
    await (await site.sign_up("Bo")).create(invited=[ada.id])
    header = (await smtp.next_to(address))["List-Unsubscribe"]
    await tab.page.goto(header.strip("<>"))
    await tab.button("Stop these mails").click()
    await tab.shows("They are stopped")

    await tab.go("account")
    async with tab.page.expect_response(lambda reply: reply.request.method == "PATCH"):
        await tab.field("Mail me about my games").check()
    assert ok(await ada.get("/v1/me"))["turn_mails"]
    await tab.button("Remove address").click()
    await give_password(tab, "Remove")
    await expect(card).to_contain_text("No other player sees it.")
    assert await scopes(ada) == ["play", "full"]


async def test_a_reset_leaves_a_guest_who_is_using_the_browser_as_they_are(site, smtp, browse):
    ada, guest = await smtp.reader(site, "Ada"), await site.sign_up("Gus")
    ok(await site.post("/v1/password-resets", {"email": ada.address}))
    tab = await browse(guest)
    await tab.page.goto(links_in(await smtp.next_to(ada.address))[0])
    await tab.field("New password").fill("a new password")
    await tab.button("Set password").click()
    await tab.shows("still logged in as another player")
    assert await stored_token(tab) == guest.token


async def test_a_site_without_mail_offers_none(visitor, browse):
    tab = await (await browse(await visitor.new_account())).go("account")
    await expect(tab.region("Password")).to_be_visible()
    await expect(tab.region("Mail")).to_have_count(0)
    await tab.go("email/forgot")
    await tab.shows("No such page")
