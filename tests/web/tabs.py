"""Browser tabs, driven as a person drives them: by what the page says."""

import json
import re
import shutil

import pytest
from playwright.async_api import expect

from tests.support.callers import PATIENCE
from tests.support.servers import ROOT

_LIGHTEST_FIRST = ("chromium-headless-shell", "chromium", "chromium-browser")
CHROMIUM = next(filter(None, map(shutil.which, _LIGHTEST_FIRST)), None)
AXE = ROOT / "node_modules/axe-core/axe.min.js"

PHONE = {"viewport": {"width": 390, "height": 720}, "has_touch": True, "is_mobile": True}
SMALL_PHONE = PHONE | {"viewport": {"width": 320, "height": 600}}
SIDEWAYS = PHONE | {"viewport": {"width": 844, "height": 360}}
LAPTOP = {"viewport": {"width": 1366, "height": 650}}
DESKTOP = {"viewport": {"width": 1280, "height": 800}}

in_browser = pytest.mark.asyncio(loop_scope="session")
"""Tests share one browser, and so the event loop that drives it."""

expect.set_options(timeout=1000 * PATIENCE)


def dollars(amount):
    return f"${amount:,}"


class Tab:
    """A page, with all that it has complained of and its socket messages and its moves."""

    def __init__(self, page, home):
        self.page, self.home = page, home
        self.complaints, self.sent, self._moves, self._tolerated = [], [], [], []
        self._devtools = None
        page.set_default_timeout(1000 * PATIENCE)
        page.on("console", self._hear)
        page.on("pageerror", lambda error: self.complaints.append(error.stack or error.message))
        # Not before, since hearing of each of the page's own hundred files is slow.
        page.once("domcontentloaded", lambda _: page.on("request", self._note_move))
        page.on("websocket", lambda socket: socket.on("framesent", self._note))

    def _hear(self, message):
        is_tolerated = any(re.search(pattern, message.text) for pattern in self._tolerated)
        # A game's page reads its orders unasked, so that may meet any cut or log-out in a test.
        is_tolerated |= bool(
            re.search("/orders(/outcomes)?$", message.location["url"].partition("?")[0])
            and re.search("net::ERR_|status of 40[13]", message.text)
        )
        if message.type in ("error", "warning") and not is_tolerated:
            self.complaints.append(message.text)

    def _note(self, frame):
        self.sent.append(json.loads(frame))

    def _note_move(self, request):
        if request.url.endswith("/moves") and request.post_data_json not in self._moves:
            self._moves.append(request.post_data_json)

    def excuse(self, pattern):
        """Forget the complaints that a test has provoked. Chromium logs every failed request."""
        self.complaints[:] = [line for line in self.complaints if not re.search(pattern, line)]

    def tolerate(self, pattern):
        """Excuse these from now on too, since requests that are under way may still fail."""
        self._tolerated.append(pattern)
        self.excuse(pattern)

    @property
    def moves_sent(self):
        """Each move once, however often it was tried."""
        return [request["move"] for request in self._moves]

    @property
    def game(self):
        """Enough of the game on the screen for a `Caller` to name it."""
        return {"id": re.search(r"#/games/([^?]+)", self.page.url)[1]}

    async def go(self, path=""):
        await self.page.goto(f"{self.home}#/{path}")
        return self

    async def open(self, game):
        await self.go(f"games/{game['id']}")
        await expect(self.page.locator(".game")).to_be_visible()
        return self

    def button(self, name, within=None):
        return (within or self.page).get_by_role("button", name=name, exact=isinstance(name, str))

    def region(self, name):
        return self.page.get_by_role("region", name=name, exact=True)

    def field(self, label, within=None):
        return (within or self.page).get_by_label(re.compile(f"^{re.escape(label)}"))

    def square(self, tile):
        return self.page.locator(f'.square[data-tile="{tile}"]')

    @property
    def prompt(self):
        return self.page.locator(".prompt")

    @property
    def dialog(self):
        return self.page.get_by_role("dialog")

    @property
    def log(self):
        return self.page.get_by_role("log", name="Moves")

    @property
    def messages(self):
        return self.page.get_by_role("log", name="Messages")

    async def shows(self, text):
        await expect(self.page.get_by_text(text).first).to_be_visible()

    async def reaches(self, move_number):
        await self.page.locator(f'.prompt[data-move="{move_number}"]').wait_for()

    async def in_view(self, *selectors):
        """Wait until all that each selector finds is wholly on the screen, and not covered."""
        for selector in selectors:
            await expect(self.page.locator(selector).first).to_be_visible()
            for each in await self.page.locator(selector).all():
                await expect(each).to_be_in_viewport(ratio=0.98)
                assert await each.evaluate(_UNCOVERED), selector

    async def say(self, text):
        await self.button(re.compile("^Chat")).click()
        await expect(self.page.locator(".chat form[aria-busy]")).to_have_count(0)
        await self.page.get_by_role("textbox", name="Message").fill(text)
        await self.button("Send").click()

    async def prepare(self, move):
        """Click a purchase or a disposal together, without sending it."""
        for chain in move.get("shares", ()):
            await self._chain(chain).click()
        for part in ("trade", "sell"):
            shown = self.prompt.get_by_role("group", name=part.title()).get_by_role("status")
            while move.get(part) and await shown.inner_text() != str(move[part]):
                await self.button(f"{part.title()} more", self.prompt).click()

    async def play(self, move):
        """Make a move by clicking."""
        await self.prepare(move)
        match move:
            case {"tile": tile}:
                await self.square(tile).click()
            case {"chain": chain}:
                await self._chain(chain).click()
            case {"end_game": True}:
                await self.button("End the game…").click()
                await self.button("End the game", self.dialog).click()
            case _:
                await self.button(re.compile("^(Buy|Confirm)"), self.prompt).click()

    def _chain(self, chain):
        return self.button(re.compile(f"^{chain.title()}"), self.prompt)

    async def resize(self, size, text_pixels=16):
        """Change the window, and the browser's own size of text, which media queries go by."""
        self._devtools = self._devtools or await self.page.context.new_cdp_session(self.page)
        await self._devtools.send("Page.setFontSizes", {"fontSizes": {"standard": text_pixels}})
        await self.page.set_viewport_size(size["viewport"])
        await expect(self.page.locator("html")).to_have_css("font-size", f"{text_pixels}px")

    async def cut_off(self):
        return await self.page.evaluate(_CUT_OFF)

    async def faults(self):
        """What axe-core finds serious, and whatever does not fit on the screen."""
        if not await self.page.evaluate("'axe' in window"):
            await self.page.evaluate(AXE.read_text())
        return await self.page.evaluate(_AUDIT) + await self.cut_off()


_UNCOVERED = """(element) => {
  const { left, width, top, bottom } = element.getBoundingClientRect();
  const hits = [top + 3, bottom - 3].map((y) => document.elementFromPoint(left + width / 2, y));
  return hits.every((hit) => element.contains(hit));
}"""

_AUDIT = """async () => {
  const { violations } = await axe.run({ resultTypes: ["violations"], preload: false });
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
}"""

# What is wider than its room, and each name with a short word that is broken or has no room at all.
_CUT_OFF = r"""() => {
  const wide = [...document.querySelectorAll("html, dialog, .game-side, .card, .market li")]
    .filter((box) => box.scrollWidth > box.clientWidth + 1)
    .map((box) => `${box.className || box.localName} is ${box.scrollWidth}px wide`);
  const broken = [...document.querySelectorAll(":is(main, dialog) bdi")].filter((name) => {
    // A title that is too long ends in an ellipsis, which splits its text too.
    if (!name.checkVisibility() || name.closest(".toolbar")) return false;
    return [...(name.firstChild?.data ?? "").matchAll(/(?<!\S)\w{2,11}(?!\S)/g)].some((word) => {
      const range = new Range();
      range.setStart(name.firstChild, word.index);
      range.setEnd(name.firstChild, word.index + word[0].length);
      return range.getClientRects().length > 1 || !name.parentElement.offsetWidth;
    });
  });
  return [...wide, ...broken.map((name) => `broken: ${name.parentElement.outerHTML}`)];
}"""
