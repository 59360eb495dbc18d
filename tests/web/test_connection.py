"""The game's page stays true on a bad connection, and loses no move."""

import re

from playwright.async_api import expect

from tests.support.tables import Table
from tests.web.tabs import PHONE, in_browser

pytestmark = in_browser

FAILED_REQUESTS = "net::ERR_|WebSocket"

# From here on, no pause between attempts ever runs out. Only news of the network can end one.
FREEZE_PAUSES = "() => { window.setTimeout = () => 0; }"


async def opened(browse, table, player, network, **options):
    tab = await (await browse(player.on(network), **options)).open(table.game)
    await expect(tab.log).to_contain_text("The order of play")
    return tab


async def placed_by(table):
    await table.mover.wait_for(table.game, lambda game: game["state"]["move_number"])
    events = await table.mover.events(table.game)
    return [(event["tile"], event["by"]) for event in events if event["type"] == "tile_placed"]


async def test_a_waiting_move_goes_when_the_network_is_back_and_not_after_a_pause(
    visitor, browse, network
):
    table = await Table.open(visitor, clock={"move_seconds": 600})
    move = await table.next_move()
    tab = await opened(browse, table, table.mover, network, **PHONE)

    network.cut()
    await tab.page.context.set_offline(True)
    await tab.page.evaluate(FREEZE_PAUSES)
    async with tab.page.expect_event("requestfailed", lambda sent: sent.url.endswith("/moves")):
        await tab.play(move)
    await expect(tab.prompt).to_contain_text(f"to place {move['tile']}, goes as soon as")
    await tab.in_view(".prompt .warning")
    network.restore()
    await tab.page.context.set_offline(False)

    assert await placed_by(table) == [(move["tile"], "player")]
    tab.tolerate(FAILED_REQUESTS)


async def test_a_waiting_move_outlives_the_help_and_the_tab(visitor, browse, network):
    table = await Table.open(visitor)
    move = await table.next_move()
    tab = await opened(browse, table, table.mover, network)

    network.cut()
    await tab.play(move)
    await tab.shows("Sending your move…")
    await tab.go("help")
    await tab.page.goto("about:blank")
    network.restore()
    assert (await table.refresh())["state"]["move_number"] == 0
    await tab.go("help")

    assert await placed_by(table) == [(move["tile"], "player")]
    tab.tolerate(FAILED_REQUESTS)


async def test_a_move_that_comes_too_late_is_said_to_have(visitor, browse, network):
    table = await Table.open(visitor)
    mine, *_, other = await table.choices()
    tab = await opened(browse, table, table.mover, network)

    network.cut()
    await tab.play(mine)
    await table.step(other)
    network.restore()

    await tab.shows("Your move was not made")
    await expect(tab.log).to_contain_text(f"placed {other['tile']}")
    tab.tolerate(f"{FAILED_REQUESTS}|status of 409")


async def test_a_silent_socket_is_noticed_and_its_news_is_not_taken_for_true(
    visitor, browse, network
):
    table = await Table.open(visitor, clock={"move_seconds": 600})
    me = table.bystander
    tab = await opened(browse, table, me, network, **PHONE)

    network.stall()
    await table.play(until=lambda _: table.mover is me)
    await expect(tab.prompt).to_contain_text(re.compile("Last seen.*You are offline"))
    await tab.shows("Connection lost")
    assert await tab.faults() == []
    network.restore()

    await expect(tab.prompt).to_contain_text("Your move Place a tile")
    await expect(tab.prompt).not_to_contain_text("offline")
    tab.tolerate(FAILED_REQUESTS)
