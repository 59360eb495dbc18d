"""The table before the start, with its players on two replicas."""

import re

import pytest
from playwright.async_api import expect

from tests.support.callers import eventually, ok
from tests.support.tables import Table
from tests.web.tabs import PHONE, in_browser

pytestmark = in_browser

LABEL = "<b>Friday</b>, table 2"


def seat_of(tab, name):
    return tab.region("Seats").get_by_role("listitem").filter(has_text=name)


async def test_an_organiser_refills_a_declined_seat_and_then_watches(visitors, browse):
    here, there = visitors
    host, ada, bo, cy = [await there.sign_up(name) for name in ("Host", "Ada", "Bo", "Cy")]
    settings = {"label": LABEL, "host_plays": False, "shuffle_seats": True, "bank_seconds": 300}
    game = await host.create(invited=[ada.id, bo.id], clock={"move_seconds": 600}, **settings)
    tab = await (await browse(host.on(here.server), **PHONE)).open(game)
    await expect(tab.page.get_by_role("heading", level=1)).to_have_text(LABEL)
    await expect(tab.region("Seats")).to_contain_text(
        re.compile("You host this table.*5 minutes for each seat.*Dealt at random")
    )
    await expect(tab.button("Leave")).to_have_count(0)

    ok(await bo.do("leave", game))
    await expect(seat_of(tab, "Bo")).to_contain_text("Declined")
    await tab.shows("Bo declined the invitation.")
    assert await tab.faults() == []
    await tab.button("Invite…").click()
    await tab.field("Link to their profile").fill(f"{tab.home}#/players/{cy.id}")
    await tab.button("Invite", tab.dialog).click()
    await expect(seat_of(tab, "Cy")).to_contain_text("Invited")

    guest = await (await browse(cy)).open(game)
    await expect(guest.region("Seats")).to_contain_text("Host hosts this table")
    await guest.button("Take a seat").click()
    ok(await ada.do("join", game))
    await expect(tab.prompt).to_contain_text("Hosting")
    await expect(tab.log).to_contain_text("The seats were dealt at random.")
    await expect(tab.page.get_by_role("timer")).to_contain_text("+ 5:00")
    await expect(guest.page.locator(".rack-tile")).to_have_count(6)


async def test_a_declined_seat_is_opened_for_whoever_has_the_hosts_address(visitor, browse):
    ada, bo, cy, dee = [await visitor.sign_up(name) for name in ("Ada", "Bo", "Cy", "Dee")]
    game = await ada.create(3, invited=[bo.id, dee.id], visibility="private")
    host, invitee = [await (await browse(player)).open(game) for player in (ada, dee)]
    await host.button("Leave").click()
    await expect(host.dialog).to_contain_text("the game is called off, with 2 open invitations")
    await host.button("Go back").click()

    ok(await bo.do("leave", game))
    await host.shows("the link gives no seat until the host opens a declined one")
    friend = await browse(cy)
    await friend.page.goto(host.page.url)
    await friend.shows("Every seat is taken, or kept for someone.")
    await host.button("Open the seat").click()
    await friend.button("Take a seat").click()
    await host.button("Start with 2").click()

    await invitee.shows("The host has started that game without you.")
    await expect(host.page).to_have_url(re.compile(f"\\?watch={game['watch_invite']}$"))


async def test_nothing_is_offered_that_would_be_refused(visitor, browse):
    ada, bo = await visitor.sign_up("Ada"), await visitor.sign_up("Bo")
    only_bots = await ada.create(3, host_plays=False, bots=["steady", "random"])
    tab = await (await browse(ada)).open(only_bots)
    await expect(tab.region("Seats").get_by_role("button")).to_have_text(
        ["", "", "Invite…", "Cancel game", "Copy"]
    )

    particular = await ada.create(3)
    ok(await bo.do("join", particular, {"min_seats": 3}))
    await tab.open(particular)
    await expect(seat_of(tab, "Bo")).to_be_visible()
    await expect(tab.button("Start with 2")).to_have_count(0)

    declined = await Table.seat([bo, ada], visibility="private")
    ok(await ada.do("resign", declined.game))
    rematch = ok(await bo.do("rematch", declined.game))
    ok(await ada.do("leave", rematch))
    await tab.open(rematch)
    await tab.shows("You can watch this game. A seat needs its invite link.")

    deserted = await Table.seat([ada, bo])
    ok(await bo.call("DELETE", "/v1/me"))
    await tab.open(deserted.game)
    await expect(tab.region("Result").get_by_role("link")).to_have_text(["Find a game", "Ada"])
    await expect(tab.button("Rematch")).to_have_count(0)


async def test_removing_a_player_asks_first(visitors, browse):
    ada, bo = await visitors[0].sign_up("Ada"), await visitors[1].sign_up("Bo")
    game = await ada.create(3)
    ok(await bo.do("join", game))
    tab = await (await browse(ada)).open(game)

    for answer, seats in (("Go back", 2), ("Remove", 1)):
        await tab.button("Remove Bo").click()
        await tab.button(answer, tab.dialog).click()
        await expect(tab.region("Seats").get_by_role("list").get_by_role("link")).to_have_count(
            seats
        )
        assert len((await ada.read(game))["seats"]) == seats


async def test_a_guest_at_a_rated_table_gets_a_link_to_make_an_account(visitor, browse):
    ada = await visitor.new_account()
    game = await ada.create(rated=True, clock={"move_seconds": 60})
    tab = await (await browse(await visitor.sign_up("Guest"))).open(game)

    await expect(tab.button("Take a seat")).to_have_count(0)
    await tab.region("Seats").get_by_role("link", name="Create an account").click()
    await expect(tab.button("Create account")).to_be_visible()


@pytest.mark.own_server
async def test_bots_fill_a_matchmade_table_which_has_no_host(visitor, browse):
    first, ada, bo = [await visitor.sign_up(name) for name in ("First", "Ada", "Bo")]
    ok(await first.post("/v1/matchmaking", {"seats": 4}))
    game = ok(await ada.post("/v1/matchmaking", {"seats": 4}))
    tab = await (await browse(ada)).open(game)
    await bo.socket()
    ok(await bo.post("/v1/matchmaking", {"seats": 4}))

    ok(await first.do("leave", game))
    await tab.shows("First left.")
    await expect(tab.region("Seats")).not_to_contain_text(re.compile("host", re.IGNORECASE))

    elsewhere = await (await browse(bo)).go("help")
    await elsewhere.shows("Searching for a match")
    await tab.button("Fill up with bots").click()
    for each in (tab, elsewhere):
        await each.shows("Bots take the free seats in")
        timer = each.page.get_by_role("timer")
        await expect(timer).to_have_text(re.compile(r"^0:[0-3]\d$"))
        await expect(timer).not_to_have_text(await timer.inner_text())
    await expect(seat_of(tab, "Ada")).to_contain_text("Asked for bots")
    await tab.shows("once everyone here has asked")
    ok(await bo.do("fill", game))
    await expect(tab.region("Holdings").get_by_text("Steady")).to_have_count(2)


async def test_a_host_who_was_away_at_the_start_takes_their_seat_again(visitor, browse):
    ada, bo, cy = [await visitor.sign_up(name) for name in ("Ada", "Bo", "Cy")]
    game = await ada.create(3, visibility="private", clock={"move_seconds": 600})
    ok(await bo.do("join", game, invite=game["invite"]))
    for player in (ada, bo):
        await (await player.socket()).drop()
    waiting = await browse(cy)
    await waiting.go(f"games/{game['id']}?invite={game['invite']}")

    async def both_have_gone():
        seen = ok(await cy.get(f"/v1/games/{game['id']}/presence", invite=game["invite"]))
        return not any(seat["online"] for seat in seen["seats"])

    await eventually(both_have_gone, 40)
    await waiting.button("Take a seat").click()
    await waiting.shows("Ada was away when the game was to start, so their seat was held")
    await expect(seat_of(waiting, "Ada")).to_contain_text("Seat held")

    guest = await (await browse(bo)).go("help")
    await guest.button("1 invitation").click()
    await expect(guest.dialog).to_contain_text("so your seat is held for you")
    await guest.button("Accept").click()
    host = await (await browse(ada)).open(game)
    await host.button("Take a seat").click()
    await waiting.reaches(0)


async def test_no_rated_seat_is_offered_during_a_wait_after_no_shows(visitor, browse):
    ada, dodger = await visitor.new_account(), await visitor.new_account()
    rated = {"rated": True, "clock": {"move_seconds": 3600}}
    for _ in range(2):
        ok(await dodger.do("resign", (await Table.seat([ada, dodger], **rated)).game))
    tab = await (await browse(dodger)).open(await ada.create(**rated))

    await tab.button("Take a seat").click()
    await tab.shows("You failed to show for 2 rated games. Wait 5 minutes, or play unrated.")
    tab.excuse("status of 429")
    await expect(tab.region("Seats")).to_contain_text("you can take no rated seat until")
    await expect(tab.button("Take a seat")).to_have_count(0)
