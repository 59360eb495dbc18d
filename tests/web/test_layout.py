"""On a small screen, the prices, the board and the decision can all be used without scrolling."""

import re

import pytest
from playwright.async_api import expect

from tests.support.callers import ok
from tests.support.tables import Table
from tests.web.positions import table_at
from tests.web.tabs import DESKTOP, LAPTOP, PHONE, SIDEWAYS, SMALL_PHONE, in_browser

pytestmark = in_browser


def founded(view):
    return sum(chain.size > 0 for chain in view.chains)


CROWDED = {
    "found": lambda view, _: view.phase == "found" and not founded(view),
    "buy": lambda view, _: view.phase == "buy" and founded(view) == 7,
    "dispose": lambda view, _: view.phase == "dispose" and sum(map(bool, view.merger.holdings)) > 3,
}


async def fits(tab, *selectors):
    """Load the page at each common size, and find that these parts need no scrolling."""
    for size in (PHONE, SIDEWAYS, LAPTOP, DESKTOP):
        if size is not PHONE:
            await tab.resize(size)
            await tab.page.reload()
        await expect(tab.log).to_contain_text("The order of play")
        await tab.in_view(*selectors)
        cut = "all => all.filter(e => e.scrollWidth > e.clientWidth).map(e => e.textContent)"
        assert await tab.page.locator(".market li, .chain-choice").evaluate_all(cut) == [], size


async def cuts_nothing_off(tab):
    """On any screen, and with large text too."""
    for size in (SMALL_PHONE, PHONE, SIDEWAYS, DESKTOP):
        for text_pixels in (16, 24):
            await tab.resize(size, text_pixels)
            assert await tab.cut_off() == [], (size, text_pixels)


@pytest.mark.parametrize("phase", CROWDED)
async def test_the_most_crowded_decisions_fit_every_screen(visitor, browse, phase):
    table = await table_at(visitor, CROWDED[phase], clock={"move_seconds": 600})
    tab = await (await browse(table.mover, **PHONE)).open(table.game)

    await fits(tab, ".market", ".board", ".prompt")
    await cuts_nothing_off(tab)


async def test_a_replay_and_its_board_fit_every_screen(visitor, browse):
    table = await Table.seat([await visitor.sign_up(name) for name in ("Nina", "Christopher")])
    await table.play(20)
    ok(await table.mover.do("resign", table.game))
    tab = await (await browse(visitor, **PHONE)).open(table.game)

    await fits(tab, ".market", ".board", ".replay")
    await cuts_nothing_off(tab)


async def test_the_other_pages_fit_every_screen(visitor, browse):
    nina, other = await visitor.new_account("Nina"), await visitor.sign_up("Christopher")
    game = await nina.create(3, invited=[other.id], visibility="private")
    await other.create(invited=[nina.id])
    tab = await browse(nina)

    pages = {"account": "Sessions", "new": "House rules", "help": "Tips", "games": "Called off"}
    pages[f"games/{game['id']}"] = "Invite link"
    for path, text in pages.items():
        await tab.go(path)
        await tab.shows(text)
        await cuts_nothing_off(tab)
    await tab.button("Show guide").click()
    await cuts_nothing_off(tab)


async def test_the_whole_board_stays_in_view_when_a_phone_is_turned(visitor, browse):
    table = await Table.open(visitor)
    tab = await (await browse(table.mover, **PHONE)).open(table.game)
    await expect(tab.log).to_contain_text("The order of play")

    await tab.page.set_viewport_size(SIDEWAYS["viewport"])
    await tab.in_view(".market", ".board", ".prompt")


async def test_a_phone_keeps_prices_sizes_and_unread_chat_in_sight(visitor, browse):
    table = await table_at(visitor, CROWDED["dispose"])
    me, other = table.mover, table.bystander
    tab = await (await browse(me, **PHONE)).open(table.game)

    await tab.play(await table.next_move())
    await tab.reaches(table.number + 1)
    sizes = [f"{chain['size']} tiles" for chain in table.game["state"]["chains"] if chain["size"]]
    await expect(tab.page.locator(".market li:not(.off) .size")).to_have_text(sizes)
    await tab.in_view(".market li:not(.off) .size", ".board")

    ok(await other.do("chat", table.game, {"text": "your turn soon"}))
    await tab.in_view(".unread button")
    await tab.button("Read 1 new message").tap()
    await tab.in_view(".chat .lines p", ".market")
    await expect(tab.button(re.compile("^Read"))).to_have_count(0)


async def test_long_names_are_shown_to_their_ends(visitor, browse):
    names = [f"Bartholomew the Magnificent {end}" for end in "AB"]
    table = await Table.seat([await visitor.sign_up(name) for name in names])
    ok(await table.players[0].do("resign", table.game))
    tab = await (await browse(visitor, **PHONE)).open(table.game)

    links = tab.page.locator(".sitter a")
    await expect(links).to_have_count(4)
    whole = "all => all.every(a => a.scrollWidth <= a.clientWidth && a.offsetWidth)"
    assert await links.evaluate_all(whole)
    assert await tab.faults() == []
