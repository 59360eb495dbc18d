"""Standing orders, pauses, coming back to a seat, and keeping track of slow games."""

import asyncio
import re

import pytest
from playwright.async_api import expect

from tests.support.callers import eventually, ok
from tests.support.mergers import HOLDER, MERGER, NUMBER, TILE, before_a_merger, guests
from tests.support.tables import Table, in_phase
from tests.web.tabs import PHONE, SMALL_PHONE, in_browser

pytestmark = in_browser

DEFUNCT, SURVIVOR = MERGER.defunct.title(), MERGER.survivor.title()
LEADS = {"ruleset": "too-big-to-fail", "first_seat": 0}

# A headless browser shows no notification, and its page is never in the background.
IN_THE_BACKGROUND = """
  window.raised = [];
  window.Notification = class {
    static permission = "default";
    static requestPermission = async () => (Notification.permission = window.answer);
    constructor(title, { body }) { raised.push(Object.assign(this, { title, body })); }
    close() { this.closed = true; }
  };
  document.hasFocus = () => false;
"""


async def test_two_taps_order_a_sale_and_its_player_is_told_what_it_did(visitor, browse):
    table = await before_a_merger(await guests(visitor))
    tab = await (await browse(table.players[HOLDER], **PHONE)).open(table.game)
    await tab.button(f"{DEFUNCT} ask me").tap()
    assert await tab.faults() == []
    await tab.button("Sell them all").click()
    await expect(tab.button(f"{DEFUNCT} sell")).to_be_visible()
    assert await tab.faults() == []

    await tab.go("help")
    await table.step()
    await tab.open(table.game)
    held = MERGER.holdings[HOLDER]
    await expect(tab.prompt).to_contain_text(re.compile(f"By your order: .*: sold {held} for"))
    await expect(tab.button(re.compile(f"^{DEFUNCT} sell"))).to_have_count(0)
    assert tab.moves_sent == []


async def test_one_whose_order_is_dropped_is_told_why_and_asked(visitor, browse):
    table = await before_a_merger(await guests(visitor))
    tab = await (await browse(table.players[HOLDER])).open(table.game)
    other = next(c["id"] for c in table.game["state"]["chains"] if c["id"] not in MERGER.chains)
    await tab.button(f"{DEFUNCT} ask me").click()
    await tab.field("Taken over by").select_option(other)
    await tab.button("Keep them all").click()
    await expect(tab.dialog).to_have_count(0)

    await table.step()
    await expect(tab.prompt).to_contain_text("was dropped: another chain survived.")
    await tab.play({"type": "dispose"})
    await tab.reaches(NUMBER + 2)
    await expect(tab.prompt).not_to_contain_text("dropped")


async def test_an_order_is_not_given_once_its_merger_has_passed(visitor, browse):
    table = await before_a_merger(await guests(visitor))
    last = table.players[MERGER.to_dispose[-1]]
    tab = await (await browse(last, **PHONE)).open(table.game)
    await table.step()
    await tab.button("Decide now…").tap()
    await expect(tab.dialog).to_contain_text(f"{SURVIVOR} takes over {DEFUNCT}")
    await table.play(until=in_phase("buy"))
    await tab.shows("The game has moved on, so nothing was ordered.")
    await expect(tab.dialog).to_have_count(0)
    await expect(tab.prompt.get_by_role("heading")).to_be_focused()
    assert ok(await last.get(f"/v1/games/{table.id}/orders"))["dispose"] == []


async def test_a_page_tells_of_an_order_that_another_device_gave(visitor, browse):
    table = await before_a_merger(await guests(visitor))
    holder = table.players[HOLDER]
    tab = await browse(holder)
    async with tab.page.expect_response(re.compile("/orders/outcomes")):
        await tab.open(table.game)
    orders = {"dispose": [{"chain": MERGER.defunct, "do": "keep"}]}
    ok(await holder.call("PUT", f"/v1/games/{table.id}/orders", orders))
    await table.step()
    await expect(tab.prompt).to_contain_text(re.compile("By your order: .*: kept"))


async def test_one_who_starts_a_merger_is_offered_to_order_their_purchase(visitor, browse):
    table = await before_a_merger(await guests(visitor))
    mover = table.mover
    tab = await (await browse(mover, **SMALL_PHONE)).open(table.game)
    await tab.play(TILE)
    await tab.button("Order my purchase…").click()
    await tab.button(re.compile(f"^{SURVIVOR}"), tab.dialog).click()
    estimate = await tab.dialog.get_by_role("status").inner_text()
    assert await tab.faults() == []
    await tab.button(re.compile("^Order: buy 1"), tab.dialog).click()
    await expect(tab.button("Withdraw order")).to_be_visible()
    assert await tab.faults() == []

    await table.refresh()
    await table.play(until=in_phase("buy"))
    await expect(tab.prompt).to_contain_text(re.compile(f"By your order: .* bought 1 .*{SURVIVOR}"))
    assert tab.moves_sent == [TILE]
    assert f"for {re.search(r'[$][0-9,]+(?=, and)', estimate)[0]}." in await tab.prompt.inner_text()


async def test_two_players_agree_to_a_pause_and_to_its_end(visitor, browse):
    table = await Table.open(visitor, clock={"move_seconds": 600}, **LEADS)
    ada, bo = [await (await browse(each, **PHONE)).open(table.game) for each in table.players]
    await bo.button("Menu").click()
    await bo.button("Pause…").click()
    await bo.field("For up to").select_option("3 days")
    await bo.button("Ask").click()
    await expect(bo.button("Withdraw")).to_be_visible()
    await ada.shows("A pause of 3 days")
    await ada.button("Agree").click()

    await ada.shows("Paused until")
    await expect(ada.page).to_have_title("Paused · Boardroom")
    await expect(ada.page.get_by_role("timer")).to_have_text(re.compile(r"^(10:00|9:\d\d)$"))
    await expect(ada.page.locator(".held.playable")).to_have_count(0)
    assert await ada.faults() == []
    for tab in (ada, bo):
        await tab.button("Ask to go on").click()
    await ada.play((await eventually(table.choices))[0])
    await bo.reaches(1)


async def test_a_player_takes_back_the_seat_that_the_clock_resigned(visitor, browse):
    players = [await visitor.sign_up(name) for name in ("Ada", "Bo", "Cy")]
    table = await Table.seat(players, clock={"move_seconds": 1}, **LEADS)

    async def keep_playing(player):
        while not (seen := await player.read(table.game))["may_return"]:
            if seen["legal_moves"]:
                await player.move(seen, seen["state"]["move_number"], seen["legal_moves"][0])
            await asyncio.sleep(0.05)

    async def both_ask_for_a_pause():
        for player in players[1:]:
            seen = ok(await player.do("pause", table.game, {"seconds": 600}))
        return seen["paused_until"]

    async with asyncio.timeout(120):
        await asyncio.gather(*map(keep_playing, players[1:]))
    await eventually(both_ask_for_a_pause)
    tab = await (await browse(players[0], **PHONE)).go("games")
    await tab.shows("Timed out: you can come back")
    await tab.open(table.game)
    await tab.button("Take my seat back").click()
    await expect(tab.log).to_contain_text("Ada took the seat back.")
    await expect(tab.prompt.locator(".warning")).to_have_count(0)
    await expect(tab.region("Holdings")).not_to_contain_text("ran out of time")


async def test_my_games_puts_the_most_urgent_first_with_the_time_left(visitor, browse):
    ada, bo = await visitor.sign_up("Ada"), await visitor.sign_up("Bo")
    for label, hours in (("soon", 2), ("later", 72), ("never", 0), ("next", 30)):
        clock = {"move_seconds": hours * 3600 + 1800} if hours else None
        await Table.seat([ada, bo], label=label, clock=clock, **LEADS)
    tab = await (await browse(ada, **SMALL_PHONE)).go("games")
    mine = tab.region("Your move")
    await expect(mine.locator(".about > b")).to_have_text(["soon", "next", "later", "never"])
    lefts = [re.compile(r"2h [23]\dm left"), "1d 6h left", "3d 0h left"]
    await expect(mine.locator(".time-left")).to_have_text(lefts)
    assert await tab.faults() == []


@pytest.mark.own_server
async def test_a_slow_clock_comes_with_a_bank_and_a_daily_search_needs_no_waiting(visitor, browse):
    ada = await visitor.sign_up("Ada")
    tab = await (await browse(ada)).go("new")
    clock, bank = tab.field("Time for each move"), tab.field("Time bank")
    for choice, seconds in (("1 day", "604800"), ("1 hour", "86400"), ("1 minute", "")):
        await clock.select_option(choice)
        await expect(bank).to_have_value(seconds)
    await bank.select_option("5 minutes")
    await clock.select_option("3 days")
    await expect(bank).to_have_value("300")

    await tab.go("lobby")
    await tab.field("Pace").select_option("daily")
    await tab.button("Find a match").click()
    await tab.shows("Your seat is kept.")
    await tab.shows("it is called off on")
    daily = tab.game
    await tab.go("lobby")
    await tab.button("Find a match").click()
    await tab.shows("1 minute a move")
    await expect(tab.page.locator("#seat-bar")).to_be_empty()
    assert (await ada.read(daily))["you"] == 0


async def test_a_page_in_the_background_notifies_a_player_who_has_asked(visitor, browse):
    table = await Table.seat([await visitor.sign_up(name) for name in ("Ada", "Bo")], **LEADS)
    tab = await browse(table.players[1])
    await tab.page.add_init_script(IN_THE_BACKGROUND)
    await tab.go("help")
    await tab.button("Settings").click()
    box = tab.field("Notify me")
    await tab.page.evaluate("window.answer = 'denied'")
    await box.click()
    await tab.shows("Your browser blocks")
    await expect(box).not_to_be_checked()
    await tab.page.evaluate("window.answer = 'granted'")
    await box.click()
    await expect(tab.dialog).not_to_contain_text("blocks")

    await table.play(until=lambda game: game["state"]["to_act"] == 1)
    raised = await eventually(lambda: tab.page.evaluate("raised.map((n) => [n.title, n.body])"))
    assert raised == [["Your move", "In your game with Ada"]]
    await tab.page.evaluate("raised[0].onclick()")
    await expect(tab.prompt).to_contain_text("Your move")
    assert await tab.page.evaluate("raised.map((n) => n.closed)") == [True]
