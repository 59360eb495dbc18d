"""Lists of games stay true while they are open, and the form for a new game tells the truth."""

import re

import pytest
from playwright.async_api import expect

from tests.support.callers import ok
from tests.support.tables import Table
from tests.web.tabs import PHONE, in_browser

pytestmark = in_browser


def rows(tab, heading):
    return tab.region(heading).get_by_role("listitem")


async def test_a_profiles_figures_keep_up_with_its_own_players_results(visitor, browse):
    table = await Table.open(visitor, ruleset="too-big-to-fail", first_seat=1)
    winner, loser = table.players
    tab = await (await browse(winner, **PHONE)).go(f"players/{winner.id}")
    figures = tab.page.locator(".figures div").filter(has_text=re.compile("Played|Won"))
    await expect(figures).to_have_text(["Played0", "Won0"])
    await tab.shows("Private games, and those called off, are left out.")
    await expect(rows(tab, "Games")).to_contain_text("Seat 2 goes first")
    await expect(rows(tab, "Games")).not_to_contain_text("Fixed deck")

    await table.play(1)
    ok(await loser.do("resign", table.game))
    await expect(rows(tab, "Games").locator(".tag")).to_have_text("Won")
    await expect(figures).to_have_text(["Played1", "Won1"])
    assert await tab.faults() == []
    await tab.go(f"players/{loser.id}")
    await expect(rows(tab, "Games").locator(".tag")).to_have_text("Resigned")


async def test_my_games_follows_a_table_that_fills_while_the_network_is_cut(
    visitor, network, browse
):
    ada, bo = await visitor.sign_up("Ada"), await visitor.sign_up("Bo")
    game = await ada.create(ruleset="too-big-to-fail", first_seat=0)
    tab = await (await browse(ada.on(network), **PHONE)).go("games")
    await expect(rows(tab, "Waiting to start")).to_contain_text("1 of 2")

    network.cut()
    await tab.shows("Connection lost")
    table = Table([ada, bo], ok(await bo.do("join", game)))
    network.restore()
    await expect(rows(tab, "Your move")).to_contain_text("Ada and Bo")
    await expect(tab.page.get_by_role("listitem")).to_have_count(1)
    assert await tab.faults() == []

    await table.play(until=lambda game: game["state"]["to_act"] == 1)
    await expect(rows(tab, "Others to move")).to_contain_text("Ada and Bo")
    await expect(tab.page.get_by_role("listitem")).to_have_count(1)
    tab.tolerate("net::ERR_|WebSocket")


async def test_a_game_against_bots_that_is_resigned_is_listed_as_called_off(visitor, browse):
    ada = await visitor.sign_up("Ada")
    game = await ada.create(3, bots=["steady", "random"])
    tab = await (await browse(ada)).go("games")
    await expect(rows(tab, "Your move")).to_have_count(1)

    ok(await ada.do("resign", game))
    await expect(rows(tab, "Called off")).to_contain_text("Ada, Steady and Random")
    await expect(tab.page.get_by_role("listitem")).to_have_count(1)


@pytest.mark.own_server
async def test_the_lobby_moves_a_table_on_as_it_starts_and_ends(visitor, browse):
    ada, bo = await visitor.sign_up("Ada"), await visitor.sign_up("Bo")
    game = await ada.create(label="<b>Friday</b>")
    tab = await (await browse(visitor)).go("lobby")
    await expect(rows(tab, "Open tables")).to_contain_text("<b>Friday</b>")

    ok(await bo.do("join", game))
    await expect(rows(tab, "Being played")).to_contain_text("Ada and Bo")
    await expect(rows(tab, "Open tables")).to_have_count(0)
    ok(await bo.do("resign", game))
    await expect(rows(tab, "Finished")).to_contain_text("Ada and Bo")
    await expect(rows(tab, "Being played")).to_have_count(0)


async def test_ticking_rated_undoes_what_a_rated_game_cannot_have(visitor, browse):
    ada = await visitor.new_account()
    tab = await (await browse(ada)).go(f"new?with={(await visitor.sign_up('Guest')).id}")
    await tab.field("Rated").check()
    await tab.shows("Guest is a guest, and rated games are for accounts.")
    await expect(tab.button("Create game")).to_be_disabled()
    await tab.field("Rated").uncheck()
    await tab.field("Table").select_option("4 players")
    await tab.field("Private").check()
    await tab.field("Seat 2").select_option("Bot: Random")
    standard = await tab.field("Who starts").input_value()
    await tab.field("Who starts").select_option("By lot, on an empty board")
    await tab.field("Rated").check()

    await expect(tab.field("Private")).not_to_be_checked()
    await expect(tab.field("Private")).to_be_disabled()
    await expect(tab.field("Seat 2").locator(":checked")).to_have_text("Anyone")
    await expect(tab.field("Who starts")).to_have_value(standard)
    await expect(tab.field("Time for each move").locator(":checked")).to_have_text("1 minute")
    await tab.button("Create game").click()
    await tab.shows("Waiting for 3 more players")
    game = await ada.read(tab.game)
    assert (game["rated"], game["visibility"], game["clock"]["move_seconds"]) == (
        True,
        "public",
        60,
    )
