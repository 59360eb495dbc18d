"""One Chromium for all these tests, and a fresh profile in it for each tab."""

import json
from contextlib import AsyncExitStack

import httpx
import pytest
import pytest_asyncio
from playwright.async_api import async_playwright

from tests.support.callers import Caller
from tests.support.transport import http_client
from tests.web.network import Network
from tests.web.tabs import AXE, CHROMIUM, DESKTOP, Tab

# This list replaces Playwright's own, so it repeats the part of that which matters here.
UNWANTED_FEATURES = (
    # Every window would load its address bar's pop-ups, at a second of CPU time.
    *("WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "AimEnabled", "LensOverlay"),
    # These call other hosts.
    *("MediaRouter", "NetworkTimeServiceQuerying", "OptimizationHints", "PreconnectToSearch"),
    # These change how a page is loaded, or closed.
    *("HttpsUpgrades", "PaintHolding", "DestroyProfileOnBrowserClose"),
)
FLAGS = ["--disable-gpu", f"--disable-features={','.join(UNWANTED_FEATURES)}"]


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def browser():
    if CHROMIUM is None:
        pytest.skip("Chromium is not installed")
    if not AXE.exists():
        pytest.skip("axe-core is not installed; scripts/test installs it where there is npm")
    async with (
        async_playwright() as playwright,
        await playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS) as running,
    ):
        yield running


@pytest.fixture
def server(server_on):
    return server_on("sqlite")


@pytest_asyncio.fixture(loop_scope="session")
async def visit():
    """As for other tests, but on the browser's event loop. No connection outlives a restart."""
    limits = httpx.Limits(max_keepalive_connections=0)
    async with http_client(limits) as http, AsyncExitStack() as exits:
        yield lambda server: Caller(http, exits, server)


@pytest.fixture
def visitors(visit, replicas):
    """A caller without a token at each of two replicas, on one Postgres."""
    return [visit(replica) for replica in replicas]


@pytest_asyncio.fixture(loop_scope="session")
async def network(server):
    """A way to `server` that the test can cut or stall."""
    async with Network(server) as running:
        yield running


@pytest_asyncio.fixture(loop_scope="session")
async def browse(browser):
    """Give a caller a browser of their own. Its console must be clean when the test ends."""
    tabs = []

    async def open_tab(caller, *, home=None, stored=None, **options):
        home = home or f"{caller.server.url}/"
        values = {"pace": 0, f"token:{caller.server.url}/": caller.token, **(stored or {})}
        storage = [{"name": f"boardroom:{k}", "value": json.dumps(v)} for k, v in values.items()]
        origin = "/".join(home.split("/")[:3])
        context = await browser.new_context(
            storage_state={"origins": [{"origin": origin, "localStorage": storage}]},
            **{"reduced_motion": "reduce", **DESKTOP, **options},
        )
        tabs.append(Tab(await context.new_page(), home))
        return tabs[-1]

    yield open_tab
    complaints = [line for tab in tabs for line in tab.complaints]
    for tab in tabs:
        await tab.page.context.close()
    assert complaints == []
