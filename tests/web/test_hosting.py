"""Where the client is served from, which servers it talks to, and what its pages may run."""

import re

import httpx
import pytest
from playwright.async_api import expect

import boardroom
from app.http.responses import etag_of
from tests.support.servers import ROOT
from tests.web.forms import link
from tests.web.hosting import static_host
from tests.web.tabs import PHONE, in_browser

INJECTIONS = """async () => {
  const refused = [];
  addEventListener("securitypolicyviolation", (event) => refused.push(event.effectiveDirective));
  const attempts = [
    () => (document.body.innerHTML = "<b>markup</b>"),
    () => document.body.setAttribute("style", "display: none"),
    () => (new Image().src = "data:image/gif;base64,R0lGODlhAQABAAAAACw="),
    () => {
      const script = document.createElement("script");
      script.append(new Text("window.ran = true"));
      document.body.append(script);
    },
  ];
  for (const attempt of attempts) try { attempt() } catch {}
  while (!refused.includes("img-src")) await new Promise((wake) => setTimeout(wake, 20));
  return [!!window.ran, !!document.getElementById("page"), getComputedStyle(document.body).display];
}"""


@pytest.fixture(scope="module")
def elsewhere():
    with static_host(ROOT) as home:
        yield home


def get(server, path, **headers):
    return httpx.get(server.url + path, headers=headers, trust_env=False, verify=False)


def test_the_client_is_served_with_validators_and_without_its_sources(server):
    script = get(server, "/js/main.js")
    assert script.content == (ROOT / "web/js/main.js").read_bytes()
    assert script.headers["content-type"].startswith("text/javascript")
    again = get(server, "/js/main.js", **{"If-None-Match": script.headers["etag"]})
    assert (again.status_code, script.headers["etag"]) == (304, etag_of(script.content))
    assert "frame-ancestors 'none'" in get(server, "/").headers["content-security-policy"]
    assert script.headers["cache-control"] == "no-cache"
    hidden = ("/__init__.py", "/types/generate.mjs", "/index.html", "/js/..%2Findex.html")
    for path in (*hidden, "/js/%2e%2e/%2e%2e/pyproject.toml", "/js/", "/js/%00"):
        assert get(server, path).status_code == 404


def test_an_operator_can_turn_the_client_off(serve):
    server = serve(web_client="off")
    assert get(server, "/").headers["location"] == "docs"
    assert get(server, "/js/main.js").status_code == 404


@in_browser
@pytest.mark.parametrize("host", ["the server", "a static host"])
async def test_the_policy_lets_nothing_be_injected(visitor, browse, elsewhere, host):
    home = None if host == "the server" else f"{elsewhere}?server={visitor.server.url}"
    tab = await (await browse(visitor, home=home)).go()
    if home:
        await tab.button("Use this server").click()
    await tab.shows(f"This server runs Boardroom {boardroom.__version__}.")

    assert await tab.page.evaluate(INJECTIONS) == [False, True, "block"]
    tab.excuse("Content Security Policy|Trusted")


@in_browser
async def test_a_copy_on_another_origin_keeps_each_servers_token_apart(
    visitor, serve, browse, elsewhere
):
    first, second = visitor.server, serve()
    tab = await (await browse(visitor, home=elsewhere)).go()
    await tab.field("Or use the server at").fill(f" 127.0.0.1:{first.port}/docs ")
    tab.excuse("status of 404")
    await tab.button("Connect").click()
    await tab.field("Your name").fill("Ada")
    tab.excuse("status of 404")
    await tab.button("Play against bots").click()
    await tab.page.locator(".board button.playable").first.click()
    await expect(tab.log).to_contain_text("Ada placed")
    await tab.button("Menu").click()
    await expect(tab.field("Link to watch")).to_have_value(re.compile(rf"\?server=.*{first.port}"))

    tab.sent.clear()
    bearers = []
    tab.page.on("request", lambda request: bearers.append(request.headers.get("authorization")))
    await tab.page.goto(f"{elsewhere}?server={second.url}")
    await tab.button("Use this server").click()
    await tab.shows("No table is waiting")
    assert set(bearers) == {None}
    assert tab.sent[0] == {"type": "auth", "token": None}


@in_browser
async def test_a_server_that_a_link_names_is_sent_nothing_until_the_user_agrees(
    visitor, browse, elsewhere
):
    ada, server = await visitor.sign_up("Ada"), visitor.server
    tab, asked = await browse(ada, home=f"{elsewhere}?server={server.url}", **PHONE), set()
    tab.page.on("request", lambda request: asked.add(request.url.split("/")[2]))
    tab.page.on("websocket", lambda socket: asked.add(socket.url.split("/")[2]))
    await tab.go("account")
    await tab.shows(f"names the server at {server.url}/")
    await link(tab, "Lobby").click()
    assert await tab.faults() == []
    await expect(tab.page.locator("input")).to_have_count(0)
    assert asked == {elsewhere.split("/")[2]}

    await tab.button("Use this server").click()
    await expect(tab.page.get_by_role("banner").locator(link(tab, "Ada"))).to_be_visible()
    await tab.page.reload()
    await tab.shows("Quick match")


@in_browser
async def test_a_servers_own_copy_talks_to_nothing_else(visitor, browse, elsewhere):
    tab = await browse(visitor, home=f"{visitor.server.url}/?server={elsewhere}")
    asked = []
    tab.page.on("request", lambda request: asked.append(request.url))
    await tab.go()

    await tab.shows("?server= is ignored")
    await tab.shows("Own the merger.")
    assert {url.split("/")[2] for url in asked} == {f"127.0.0.1:{visitor.server.port}"}
