"""Each decision's control offers the legal moves, and says what they cost or bring."""

import asyncio
import re

import pytest
from playwright.async_api import expect

from tests.web.positions import NAMES, awaiting, holding, mixed_disposal, table_at
from tests.web.tabs import PHONE, SIDEWAYS, dollars, in_browser

pytestmark = in_browser


@pytest.fixture
def facing(visitor, browse):
    """A table at a position, the tab of the seat to act, and the game as that seat reads it."""

    async def sit(wanted, **options):
        table = await table_at(visitor, wanted)
        tab = await (await browse(table.mover, **options)).open(table.game)
        return table, tab, await table.mover.read(table.game, previews=True)

    return sit


def chain_in(game, name):
    return next(chain for chain in game["state"]["chains"] if chain["id"] == name)


@pytest.mark.parametrize(
    ("effect", "reason"), [("dead", "are safe from merging"), ("blocked", "all are on the board")]
)
async def test_an_unplayable_tile_says_why_and_is_not_sent(facing, effect, reason):
    _, tab, game = await facing(holding(effect))
    tile = next(held["tile"] for held in game["state"]["hand"] if held["effect"] == effect)

    await expect(tab.square(tile)).to_contain_text("×")
    await expect(tab.prompt).to_contain_text(reason)
    await tab.square(tile).click()
    await expect(tab.page.locator("#notices")).to_contain_text(re.compile(f"{tile} .*{reason}"))
    assert tab.moves_sent == []
    offered = await tab.page.locator(".square:has(.playable)").all_text_contents()
    assert sorted(offered) == sorted(f"+{move['tile']}" for move in game["legal_moves"])
    assert await tab.faults() == []


@pytest.mark.parametrize("phase", ["found", "choose_survivor", "choose_defunct"])
async def test_a_choice_of_chain_offers_the_legal_ones_with_their_prices(facing, phase):
    table, tab, game = await facing(awaiting(phase), color_scheme="dark", **PHONE)
    prices = {
        (name := preview["move"]["chain"]): preview["price"] or chain_in(game, name)["price"]
        for preview in game["previews"]
    }
    offers = [
        re.compile(f"{c.title()}.*{re.escape(dollars(p))} a share") for c, p in prices.items()
    ]

    await expect(tab.prompt.get_by_role("button")).to_have_text(offers)
    assert await tab.faults() == []
    await tab.play(game["legal_moves"][-1])
    await tab.reaches(table.number + 1)
    assert tab.moves_sent == game["legal_moves"][-1:]


async def test_a_disposal_shows_its_proceeds_and_outlives_a_reload(facing):
    table, tab, game = await facing(mixed_disposal, **PHONE)
    move, merger = await table.next_move(), game["state"]["merger"]
    cash = move["sell"] * chain_in(game, merger["defunct"])["price"]
    await expect(tab.square(merger["tile"])).to_have_accessible_name(re.compile("merging tile"))
    await expect(tab.page.locator(".merger")).to_contain_text(dollars(max(merger["bonuses"])))

    await tab.prepare(move)
    await tab.page.reload()
    await expect(tab.prompt.get_by_role("group", name="Sell")).to_contain_text(f"+{dollars(cash)}")
    await expect(tab.prompt.get_by_role("group", name="Trade")).to_contain_text(
        re.compile(rf"\+{move['trade'] // 2} .{merger['survivor'].title()}")
    )
    assert await tab.faults() == []
    await tab.button(re.compile("^Confirm")).click()
    await expect(tab.log).to_contain_text(f"sold {move['sell']} for {dollars(cash)}")
    assert tab.moves_sent == [move]


async def test_a_disposal_shows_who_merged_the_survivor_and_what_others_did(visitor, browse):
    def second_holder(view, move):
        return mixed_disposal(view, move) and len(view.merger.to_dispose) > 1

    table = await table_at(visitor, second_holder)
    first, move = table.game["state"]["to_act"], await table.next_move()
    await table.step()
    tab = await (await browse(table.mover)).open(table.game)
    state, merger = table.game["state"], tab.page.locator(".merger")
    survivor = chain_in(table.game, state["merger"]["survivor"])

    await expect(merger).to_contain_text(f"{NAMES[state['turn']]} merged")
    await expect(merger).to_contain_text(
        f"{survivor['id'].title()} is at {dollars(survivor['price'])}, {survivor['available']} left"
    )
    await expect(merger.get_by_role("listitem").filter(has_text=NAMES[first])).to_contain_text(
        f"sold {move['sell']}, traded {move['trade']}"
    )


async def test_a_trade_stops_at_what_the_bank_has(facing):
    def bank_is_short(view, _):
        if view.phase != "dispose":
            return False
        stock = next(c.available for c in view.chains if c.id == view.merger.survivor)
        return 0 < stock < view.merger.holdings[view.to_act] // 2

    _, tab, game = await facing(bank_is_short)
    merger = game["state"]["merger"]
    traded = 2 * chain_in(game, merger["survivor"])["available"]

    await tab.button("Trade max").click()
    await expect(tab.button("Trade more")).to_be_disabled()
    await tab.button("Trade more").click(force=True)
    await tab.shows(f"The bank has no more shares of {merger['survivor'].title()}.")
    await tab.button("Sell max").click()
    sold = merger["holdings"][game["you"]] - traded
    await expect(tab.button(f"Confirm: sell {sold} and trade {traded}")).to_be_visible()


async def test_a_purchase_stops_at_the_players_cash(facing):
    def can_afford_just_one(view, _):
        prices = [chain.price for chain in view.chains if chain.price and chain.available]
        cash = view.players[view.to_act].cash
        return view.phase == "buy" and prices and min(prices) <= cash < 2 * min(prices)

    _, tab, game = await facing(can_afford_just_one)
    move = game["legal_moves"][-1]
    (name,) = move["shares"]
    price, cash = chain_in(game, name)["price"], game["state"]["players"][game["you"]]["cash"]

    await tab.prepare(move)
    await expect(tab.button(f"Buy 1 share for {dollars(price)}")).to_be_visible()
    await expect(tab.prompt).to_contain_text(f"Cash left {dollars(cash - price)}")
    await expect(tab.page.locator(".chain-choice:not([aria-disabled])")).to_have_count(0)
    await expect(tab.page.locator(".chain-choice").first).to_contain_text(
        re.compile("Too costly|Sold out")
    )
    await expect(tab.button("End the game…")).to_have_count(0)
    assert await tab.faults() == []
    await tab.button(f"Put back {name.title()}").click()
    await expect(tab.button("Buy nothing")).to_be_visible()
    await expect(tab.page.locator(f".chain-choice[data-chain={name}]")).to_be_focused()


async def test_the_question_of_ending_goes_when_the_game_does(facing, browse):
    table, tab, game = await facing(lambda view, _: view.phase == "buy" and view.can_end_game)
    other = await (await browse(table.bystander)).open(table.game)

    await tab.button("End the game…").click()
    await expect(tab.dialog).to_be_visible()
    await table.step({"type": "buy", "shares": [], "end_game": True})
    await expect(tab.dialog).to_have_count(0)
    await expect(other.region("Result")).to_contain_text(f"{NAMES[game['you']]} ended the game.")


async def test_ending_the_game_asks_first(facing):
    table, tab, _ = await facing(lambda view, _: view.phase == "buy" and view.can_end_game, **PHONE)

    await tab.button("End the game…").click()
    await tab.button("Go back").click()
    await expect(tab.dialog).to_be_hidden()
    assert tab.moves_sent == []
    await tab.play({"type": "buy", "end_game": True})
    await expect(tab.region("Result")).to_contain_text("You ended the game.")
    await expect(tab.region("Result").get_by_role("heading")).to_be_focused()
    assert (await table.refresh())["status"] == "finished"


@pytest.mark.parametrize("interval", ["at once", "after the answer"])
async def test_a_double_click_makes_one_move(facing, interval):
    table, tab, _ = await facing(lambda _, move: move["type"] == "found")
    mouse, box = tab.page.mouse, await tab.prompt.get_by_role("button").first.bounding_box()
    await mouse.move(box["x"] + 9, box["y"] + 9)

    await mouse.down()
    await mouse.up()
    if interval == "after the answer":
        await tab.reaches(table.number + 1)
        # The worst case: the next decision's button has come to lie under the pointer.
        await tab.button("Buy nothing").hover()
    await mouse.down(click_count=2)
    await mouse.up(click_count=2)

    await tab.reaches(table.number + 1)
    await expect(tab.button("Buy nothing")).to_be_visible()
    assert [move["type"] for move in tab.moves_sent] == ["found"]


async def test_every_decision_of_a_turn_can_be_made_by_keyboard(facing):
    table, tab, game = await facing(holding("found"))
    tile = next(held["tile"] for held in game["state"]["hand"] if held["effect"] == "found")
    keys, focused = tab.page.keyboard, tab.page.locator(":focus")

    async def choose(text, most_tabs):
        await expect(tab.prompt).to_contain_text(text)
        for _ in range(most_tabs):
            await keys.press("Tab")
            if text in await focused.inner_text():
                return await keys.press("Enter")
        pytest.fail(f"Tab does not reach {text}")

    await expect(focused).to_contain_text("Place a tile")
    await choose(tile, most_tabs=6)
    await expect(focused).to_contain_text("Found a chain")
    await keys.press("Enter")  # A key that repeats makes no second move.
    await choose("a share", most_tabs=1)
    await expect(focused).to_contain_text("Buy shares")
    await choose("left", most_tabs=1)
    await choose("Buy 1 share", most_tabs=2)
    await tab.reaches(table.number + 3)
    assert [move["type"] for move in tab.moves_sent] == ["place", "found", "buy"]


async def test_the_focus_stays_when_the_past_arrives_late_or_the_screen_turns(visitor, browse):
    table = await table_at(visitor, holding("merge"))
    tab, has_tabbed = await browse(table.mover, **PHONE), asyncio.Event()

    async def connect_late(socket):
        await has_tabbed.wait()
        socket.connect_to_server()

    await tab.page.route_web_socket(re.compile("/v1/ws"), connect_late)
    await tab.open(table.game)
    await expect(tab.prompt.get_by_role("heading")).to_be_focused()
    await tab.page.keyboard.press("Tab")
    first_tile = tab.page.locator(".rack-tile").first
    await expect(first_tile).to_be_focused()

    has_tabbed.set()
    await expect(tab.log).to_contain_text("placed")
    await expect(first_tile).to_be_focused()

    await tab.page.set_viewport_size(SIDEWAYS["viewport"])
    await tab.in_view(".rack-tile")
    await expect(first_tile).to_be_focused()
