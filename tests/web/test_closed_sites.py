"""Sites that ask for a code, take no new players, or show nothing to visitors."""

from playwright.async_api import expect

from tests.web.forms import link, log_in, submit
from tests.web.tabs import PHONE, in_browser

pytestmark = in_browser

CODE = "open sesame"


async def test_a_club_shows_nothing_until_its_code_is_given(serve, visit, browse):
    club = visit(serve(sign_up_code=CODE, anonymous_reads="off", contact="host@example.com"))
    game = await (await club.sign_up("Host", code=CODE)).create(3, visibility="private")
    tab = await (await browse(club, **PHONE)).go()
    await expect(tab.field("Sign-up code")).to_be_visible()
    await expect(tab.region("Open tables")).to_have_count(0)

    await tab.go("lobby")
    await tab.shows("For players only")
    await tab.go(f"games/{game['id']}?invite={game['invite']}")
    await tab.shows("You are invited to a game")
    await tab.shows("join with its sign-up code. Whoever sent you the link can tell you")
    await tab.button("Join as a guest").click()
    await tab.field("Your name").fill("Bo")
    await tab.field("Sign-up code").fill("a guess")
    await tab.button("Continue").click()
    await expect(tab.dialog.get_by_role("alert")).to_have_text(
        "That is not this site's sign-up code."
    )
    tab.excuse("status of 403")
    assert await tab.faults() == []
    await tab.field("Sign-up code").fill(CODE)
    await tab.button("Continue").click()
    await tab.button("Take a seat").click()
    await tab.shows("Waiting for 1 more player")
    await tab.shows("also needs its sign-up code, so send that too")

    await link(tab, "Bo").first.click()
    await tab.button("Log out").click()
    await tab.button("Log out", tab.dialog).click()
    await tab.shows("You are logged out.")
    await expect(link(tab, "host@example.com")).to_have_attribute("href", "mailto:host@example.com")
    await tab.field("Your name").fill("Cy")
    await tab.field("Sign-up code").fill(CODE)
    await submit(tab, "Create an account", "Create account", "cy")
    await tab.shows("Your account is ready.")
    await link(tab, "Lobby").click()
    await tab.shows("No table is waiting for players.")


async def test_a_site_that_takes_no_new_players_offers_only_to_log_in(serve, visit, browse):
    before = serve()
    ada = await visit(before).new_account("Ada")
    before.kill()
    tab = await (await browse(visit(serve(sign_up="closed")))).go()
    await tab.shows("This site takes no new players.")
    await link(tab, "Lobby").click()
    await tab.field("Table").select_option("3 players")
    await tab.button("Find a match").click()
    await tab.dialog.get_by_role("link", name="Log in").click()
    await expect(tab.region("Log in")).to_be_visible()
    await expect(tab.region("Create an account")).to_have_count(0)
    await log_in(tab, ada)
    await tab.button("Find a match").click()
    await tab.shows("Waiting for 2 more players")
