"""The examples of docs/frontends.md."""

import shutil

from playwright.async_api import expect

from tests.support.callers import ok
from tests.support.servers import ROOT
from tests.web.hosting import guide_blocks, static_host
from tests.web.tabs import in_browser

pytestmark = in_browser

# The last move on offer buys the most, and ends the game where it can.
PRESS_THE_LAST_BUTTON_EACH_TIME = """() => {
  const press = () => document.querySelector("menu button:last-child")?.click();
  new MutationObserver(press).observe(document.querySelector("menu"), { childList: true });
  press();
}"""


async def test_the_guides_page_plays_a_whole_game(browse, visitor, tmp_path):
    (page,), site = guide_blocks("html"), tmp_path / "web"
    script = "\n".join(guide_blocks("js")).replace("http://127.0.0.1:8000", visitor.server.url)
    shutil.copytree(ROOT / "web/js/client", site / "client")
    (site / "index.html").write_text(page)
    (site / "play.js").write_text(script)
    (site / "favicon.ico").touch()

    with static_host(tmp_path) as home:
        tab = await browse(visitor, home=home)
        await tab.go()
        await expect(tab.page.get_by_role("heading")).to_have_text("Ada to place")
        await tab.page.evaluate(PRESS_THE_LAST_BUTTON_EACH_TIME)
        await expect(tab.page.get_by_role("heading")).to_contain_text("Game over", timeout=120_000)

    ada = visitor.with_token(tab.sent[0]["token"])
    (summary,) = ok(await ada.get("/v1/games", player="me"))["items"]
    state = (await ada.read(summary))["state"]
    await tab.shows(f"You have ${state['players'][0]['cash']}.")
    told = await tab.page.get_by_role("listitem").all_text_contents()
    assert told[::-1] == [event["type"] for event in await ada.events(summary)]
    board = await tab.page.locator("pre").inner_text()
    assert sum(map(str.isalpha, board)) == sum(chain["size"] for chain in state["chains"])
