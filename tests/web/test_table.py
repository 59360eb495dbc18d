"""What the game's page shows, to players and to spectators."""

import re

from playwright.async_api import expect

from tests.support.callers import ok
from tests.support.tables import Table
from tests.web.positions import NAMES, table_at
from tests.web.tabs import PHONE, dollars, in_browser

pytestmark = in_browser

COUNT_NOTES = """
window.notes = 0;
const start = OscillatorNode.prototype.start;
OscillatorNode.prototype.start = function (when) { window.notes++; start.call(this, when); };
"""


def safe_chain_and_hidden_holdings(view, _):
    hidden = view.players[view.to_act - 1].cash is None
    return hidden and view.phase == "place" and any(chain.safe for chain in view.chains)


async def test_a_spectator_sees_the_board_the_market_and_the_guide(visitor, browse):
    table = await table_at(visitor, safe_chain_and_hidden_holdings)
    tab = await (await browse(visitor, **PHONE)).open(table.game)
    state = table.game["state"]
    founded = [chain for chain in state["chains"] if chain["size"]]

    squares = await tab.page.locator(".square").evaluate_all(
        "all => Object.fromEntries(all.map(s => [s.dataset.tile, s.textContent]))"
    )
    assert list(squares) == [f"{column}{row}" for row in "ABCDEFGHI" for column in range(1, 13)]
    letters = {tile: chain["id"][0].upper() for chain in founded for tile in chain["tiles"]}
    marks = letters | dict.fromkeys(state["loose_tiles"], "")
    assert squares == {tile: marks.get(tile, tile) for tile in squares}
    await expect(tab.page.locator(".piece.safe")).to_have_count(
        sum(chain["size"] for chain in founded if chain["safe"])
    )
    await expect(tab.page.locator(".last")).to_have_attribute("data-tile", state["last_tile"])
    await expect(
        tab.page.get_by_role("list", name="Chains").get_by_role("listitem")
    ).to_contain_text(
        [
            f"{dollars(c['price']) if c['size'] else '–'}{c['available']} left"
            for c in state["chains"]
        ]
    )
    await expect(tab.region("Holdings").get_by_text("Face down")).to_have_count(len(table.players))
    await expect(tab.prompt).to_contain_text(f"Watching {NAMES[state['to_act']]} is placing a tile")
    await expect(tab.prompt.get_by_role("button")).to_have_count(0)

    await tab.button("Show guide").click()
    prices = sorted({chain["price"] for chain in founded})
    await expect(tab.dialog.locator(".current th")).to_have_text(list(map(dollars, prices)))
    for chain in founded:
        row = tab.dialog.locator(".current", has=tab.page.get_by_label(chain["id"].title()))
        await expect(row).to_contain_text(dollars(chain["majority_bonus"]))
    assert await tab.faults() == []

    await table.step()
    await tab.reaches(table.number)


async def test_the_title_and_a_chime_say_when_it_is_my_move(visitor, browse):
    table = await Table.open(visitor, ruleset="classic")
    mover, me = table.game["state"]["to_act"], table.bystander
    tab = await browse(me, stored={"sound": True})
    await tab.page.add_init_script(COUNT_NOTES)
    await tab.open(table.game)
    await expect(tab.page).to_have_title(f"seat {mover} to move · Boardroom")
    await expect(tab.region("Holdings").get_by_text("$6,000")).to_have_count(2)
    await tab.page.get_by_role("link", name="How to play").click()
    assert await tab.page.evaluate("notes") == 0

    await table.play(until=lambda _: table.mover is me)
    await expect(tab.page).to_have_title("● Your move · How to play · Boardroom")
    await expect(tab.page.get_by_label("your move in 1 game")).to_be_visible()
    assert await tab.page.evaluate("notes") > 0


async def test_the_clock_goes_by_the_servers_time(visitor, browse):
    table = await Table.open(visitor, clock={"move_seconds": 5 * 3600 + 1800})
    tab = await browse(table.mover)
    await tab.page.add_init_script("const now = Date.now; Date.now = () => now() + 3 * 3600_000")
    await tab.open(table.game)
    await expect(tab.page.get_by_role("timer")).to_have_text(re.compile(r"5h (2\d|30)m"))


async def test_the_turns_since_mine_are_summed_up_and_marked_on_the_board(visitor, browse):
    ada = await visitor.sign_up("Ada")
    game = await ada.create(4, bots=["steady"] * 3, ruleset="too-big-to-fail", first_seat=0)
    tab = await (await browse(ada, **PHONE)).open(game)
    await tab.play(game["legal_moves"][0])
    await ada.wait_for(game, lambda seen: seen["legal_moves"] and seen["state"]["move_number"])

    theirs = [event for event in await ada.events(game) if event["type"] == "tile_placed"][1:]
    lines = tab.page.get_by_role("list", name="Recent turns").get_by_role("listitem")
    await expect(lines).to_contain_text([f"{e['seat']} placed {e['tile']}" for e in theirs])
    await expect(tab.page.locator(".board .order")).to_have_count(3)
    for order, event in enumerate(theirs, 1):
        mark = tab.square(event["tile"]).locator(".order")
        await expect(mark).to_have_attribute("data-order", str(order))
    await tab.in_view(".board", ".recap")


async def test_bots_moves_are_shown_one_at_a_time(visitor, browse):
    ada = await visitor.sign_up()
    game = await ada.create(3, bots=["steady"] * 2, ruleset="too-big-to-fail", first_seat=0)
    tab = await (await browse(ada, stored={"pace": 3_600_000})).open(game)

    await tab.play(game["legal_moves"][0])
    await ada.wait_for(game, lambda seen: seen["legal_moves"] and seen["state"]["move_number"])
    await expect(tab.prompt).to_contain_text("Steady 1 is placing a tile")
    await tab.button("Settings").click()
    await tab.field("Speed of bots").select_option("Instant")
    ok(await ada.do("chat", game, {"text": "any news sets the new pace going"}))
    await expect(tab.prompt).to_contain_text("Your move")


async def test_resigning_asks_first_and_says_what_would_happen(visitor, browse):
    ada, bo, cy = [await visitor.new_account(name) for name in NAMES[:3]]
    tab = await browse(ada)

    async def ask(game, outcome):
        await tab.open(game)
        await tab.button("Menu").click()
        await tab.button("Resign…").click()
        await expect(tab.dialog).to_contain_text(outcome)

    await ask(
        await ada.create(3, bots=["steady"] * 2),
        "Only bots would be left, so the game is called off",
    )
    rated = await Table.seat([ada, bo], rated=True, clock={"move_seconds": 600})
    await ask(rated.game, "You have not moved yet, so the game is called off")
    await rated.until_all_have_moved()
    await expect(tab.dialog).to_contain_text("The game ends now, and Bo wins.")

    table = await Table.seat([ada, bo, cy])
    await ask(table.game, "A bot takes over your seat")
    await tab.button("Go back").click()
    await ask(table.game, "A bot takes over your seat")
    ok(await bo.do("resign", table.game))
    await expect(tab.dialog).to_contain_text("The game ends now, and Cy wins.")
    assert (await table.refresh())["status"] == "playing"
    await tab.button("Resign").click()
    await expect(tab.region("Result")).to_contain_text("You resigned and Bo resigned. Cy wins")


async def test_a_move_made_without_a_connection_is_sent_when_it_is_back(serve, visit, browse):
    server = serve()
    table = await Table.open(visit(server))
    move = await table.next_move()
    tab = await (await browse(table.mover)).open(table.game)
    await expect(tab.log).to_contain_text("The order of play")

    server.kill()
    await tab.shows("Connection lost")
    await tab.play(move)
    await tab.shows("Sending your move…")
    server.start()
    await expect(tab.log).to_contain_text(f"placed {move['tile']}")
    assert (await table.refresh())["state"]["move_number"] == 1
    tab.tolerate("net::ERR_")


async def test_the_holdings_and_the_prompt_show_who_is_connected(visitors, browse):
    here, there = visitors
    players = [await here.sign_up("Ada"), await there.sign_up("Bo")]
    table = await Table.seat(players, ruleset="too-big-to-fail", first_seat=1)
    me, other = table.players
    tab = await (await browse(me)).open(table.game)
    dots = {
        name: tab.region("Holdings").get_by_role("row", name=name).locator(".presence")
        for name in ("Ada", "Bo")
    }

    await expect(dots["Bo"]).to_have_accessible_name("not connected", timeout=60_000)
    await expect(dots["Ada"]).to_have_accessible_name("connected")
    await expect(tab.prompt).to_contain_text("Bo is not connected. The game waits for them.")
    await other.socket()
    await expect(dots["Bo"]).to_have_accessible_name("connected")
    await expect(tab.prompt).not_to_contain_text("not connected")
