"""The package, its types, and the example of docs/javascript.md."""

import asyncio
import json
import re
import subprocess

import boardroom
from tests.boardroom.client.proxies import Proxy
from tests.support.callers import PATIENCE, ok
from tests.support.servers import ROOT

GUIDE = (ROOT / "docs/javascript.md").read_text()
EXAMPLE = (ROOT / "examples/play.mjs").read_text()

MISTAKES = """
// @ts-expect-error
await client.call("post", "/v1/games", { body: { seats: "two" } });
// @ts-expect-error
await client.call("get", "/v1/no-such-route");
// @ts-expect-error
await client.move(game, { type: "place" });
// @ts-expect-error
client.on("online", (online: string) => online);
// @ts-expect-error
for await (const update of client.follow(game.id)) update.game.no_such_field;
"""


def block(language):
    return re.search(rf"^```{language}\n(.*?)^```", GUIDE, re.MULTILINE | re.DOTALL)[1]


def test_the_guide_prints_the_example_and_it_is_short():
    assert block("js") == EXAMPLE
    assert len(EXAMPLE.splitlines()) <= 20


def test_the_package_has_the_projects_version():
    assert (
        json.loads((ROOT / "sdk/js/package.json").read_text())["version"] == boardroom.__version__
    )


async def test_the_example_finishes_a_game_through_a_restart(node, serve, visit, exits):
    server, killed = serve(rate_limits="on"), asyncio.Event()
    proxy = await Proxy(server).start()
    exits.push_async_callback(proxy.stop)

    def kill_at_the_tenth_move(_):
        if len(proxy.asked("/moves")) == 10 and not killed.is_set():
            server.kill()
            killed.set()

    proxy.intercept = kill_at_the_tenth_move
    player = await node(EXAMPLE, proxy.url)
    await asyncio.wait_for(killed.wait(), PATIENCE)
    spectator = visit(await asyncio.to_thread(server.start))
    said = await player.succeeds()

    (game,) = ok(await spectator.get("/v1/games"))["items"]
    mine = next(place for place in game["result"]["standings"] if place["seat"] == 0)
    story = [f"{event['seq']} {event['type']}" for event in await spectator.events(game)]
    assert said.splitlines() == [*story, f"place {mine['rank']} with ${mine['cash']}"]


def test_it_brings_nothing_else_and_its_types_catch_mistakes(project):
    assert [path.name for path in project.glob("node_modules/[!.]*")] == ["boardroom-client"]
    (project / "guide.mts").write_text(block("ts") + MISTAKES)
    (project / "play.mts").write_text(f"declare const process: {{ argv: string[] }};\n{EXAMPLE}")
    compiler = ["node", ROOT / "node_modules/typescript/bin/tsc", "--noEmit", "--strict"]
    options = ["--target", "es2022", "--module", "nodenext", "--skipDefaultLibCheck"]
    checked = subprocess.run(
        [*compiler, *options, "guide.mts", "play.mts"], cwd=project, capture_output=True, text=True
    )
    assert (checked.returncode, checked.stdout) == (0, "")
