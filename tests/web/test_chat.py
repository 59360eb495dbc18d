"""Chat, and that what players type is only ever text."""

import pytest
from playwright.async_api import expect

from tests.support.callers import ok
from tests.support.tables import Table
from tests.web.tabs import in_browser

pytestmark = in_browser

NAME = '<img src=x onerror="alert(1)">&amp;'
LINE = "<script>alert(1)</script>  <b>שלום</b> &lt; <a href='//x'>😀</a>"


async def test_a_name_and_a_chat_line_made_of_html_stay_text(visitor, browse):
    ada, mallory = await visitor.sign_up(), await visitor.sign_up(NAME)
    game = await mallory.create(ruleset="too-big-to-fail", first_seat=0)
    ok(await mallory.do("chat", game, {"text": LINE}))
    tab = await browse(ada)

    async def is_text(place):
        await expect(place).to_contain_text(NAME)
        await expect(tab.page.locator("main :is(img, script, a[href='//x'])")).to_have_count(0)

    for path in ("lobby", f"players/{mallory.id}", f"games/{game['id']}"):
        await tab.go(path)
        await is_text(tab.page.get_by_role("main"))
    await tab.button("Take a seat").click()
    for place in (tab.prompt, tab.region("Holdings"), tab.log):
        await is_text(place)
    await expect(tab.page).to_have_title(f"{NAME} to move · Boardroom")

    await tab.say(LINE)
    await expect(tab.messages.locator("p")).to_have_count(2)
    assert await tab.messages.locator("bdi").all_inner_texts() == [NAME, LINE, "ada", LINE]
    ok(await mallory.do("resign", game))
    await is_text(tab.region("Result"))


async def test_chat_is_counted_until_read_and_can_be_muted_or_blocked(visitor, browse):
    table = await Table.open(visitor, players=3)
    me, loud, kind = table.players
    tab = await (await browse(me)).open(table.game)
    ok(await loud.do("chat", table.game, {"text": "hurry up"}))
    ok(await kind.do("chat", table.game, {"text": "good luck"}))
    lines = tab.messages.locator("p")

    await tab.button("Chat 2 unread").click()
    await tab.button("Block seat 1").click()
    await expect(lines).to_have_text(["seat 2 good luck"])
    assert [each["id"] for each in ok(await me.get("/v1/me/blocks"))["items"]] == [loud.id]
    ok(await loud.do("chat", table.game, {"text": "are you there?"}))
    await tab.page.reload()
    await tab.say("thanks")
    await expect(lines).to_have_text(["seat 2 good luck", "seat 0 thanks"])
    await tab.button("Mute all").click()
    await expect(lines).to_have_text(["seat 0 thanks"])
    await expect(tab.messages).to_contain_text("1 message muted.")

    elsewhere = await Table.seat([me, kind])
    ok(await kind.do("chat", elsewhere.game, {"text": "hello again"}))
    await tab.open(elsewhere.game)
    await expect(tab.page.locator(".chat .lines p")).to_have_text(["seat 2 hello again"])
    await tab.open(table.game)
    await expect(tab.region("Holdings")).to_contain_text("seat 1")
    await tab.button("Chat").click()
    await tab.button("Mute all").click()
    await tab.button("Unblock seat 1").click()
    await expect(lines).to_have_count(4)

    # As on another device.
    ok(await me.call("PUT", f"/v1/me/blocks/{loud.id}"))
    ok(await loud.do("chat", table.game, {"text": "hello?"}))
    await expect(lines).to_have_text(["seat 2 good luck", "seat 0 thanks"])


async def test_an_organiser_takes_part_in_the_chat_and_the_players_are_told(visitor, browse):
    host, ada, bo = [await visitor.sign_up(name) for name in ("<i>Host", "Ada", "Bo")]
    game = await host.create(host_plays=False)
    ok(await ada.do("join", game))
    organiser, player = [await (await browse(each)).open(game) for each in (host, ada)]
    await player.shows("The organiser, <i>Host, reads this chat.")

    await organiser.say("welcome")
    await expect(player.messages.locator("p")).to_have_text(["<i>Host Organiser welcome"])
    ok(await bo.do("join", game))
    await player.reaches(0)
    await player.say("thanks")
    await expect(organiser.messages.locator("p")).to_have_text(
        ["<i>Host Organiser welcome", "Ada thanks"]
    )
    assert await player.faults() == []


async def test_a_line_that_is_too_long_is_kept_with_the_reason(visitor, browse):
    table = await Table.open(visitor)
    tab = await (await browse(table.mover)).open(table.game)

    await tab.say("x" * 501)
    await expect(tab.page.get_by_role("alert")).to_have_text(
        "A message must be at most 500 characters long, not 501."
    )
    tab.excuse("status of 422")
    assert await tab.faults() == []
    await tab.page.reload()
    await tab.button("Chat").click()
    await expect(tab.page.get_by_role("textbox", name="Message")).to_have_value("x" * 501)


@pytest.mark.parametrize("status", ["playing", "finished"])
async def test_a_deleted_players_lines_go_without_a_reload(visitors, browse, status):
    me, gone, third = [await visitors[seat % 2].sign_up(f"seat {seat}") for seat in range(3)]
    table = await Table.seat([me, gone, third])
    ok(await gone.do("chat", table.game, {"text": "my address is…"}))
    for player in (gone, third) if status == "finished" else ():
        ok(await player.do("resign", table.game))
    tab = await (await browse(me)).open(table.game)
    await tab.say("hello")
    await expect(tab.messages.locator("p")).to_have_count(2)

    ok(await gone.call("DELETE", "/v1/me"))
    await expect(tab.messages.locator("p")).to_have_text(["seat 0 hello"])


async def test_a_player_is_reported_from_the_chat_and_blocked_from_the_menu(visitors, browse):
    me, rude = await visitors[0].sign_up("Ada"), await visitors[1].sign_up("Bo")
    table = await Table.seat([me, rude])
    tab = await (await browse(me)).open(table.game)
    ok(await rude.do("chat", table.game, {"text": "you are hopeless"}))

    await tab.button("Chat 1 unread").click()
    await tab.button("Report or block Bo").click()
    await tab.field("What happened?").fill("insults")
    await tab.button("Send report").click()
    await tab.shows("Your report has gone")
    await tab.button("Menu").click()
    assert await tab.faults() == []
    await tab.button("Report or block Bo", tab.dialog).click()
    await tab.button("Block", tab.dialog).click()
    await tab.shows("You have blocked Bo")

    (report,) = ok(await me.get("/v1/me/export"))["reports"]
    assert (report["reason"], report["game"]) == ("insults", table.id)
    assert [each["id"] for each in ok(await me.get("/v1/me/blocks"))["items"]] == [rude.id]
