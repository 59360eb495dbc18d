"""The last release's own code, from git's history, against today's: each as the other's server."""

import asyncio
import io
import json
import subprocess
import sys
import tarfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.callers import ok
from tests.support.servers import ROOT, Server, boardroom, environment

pytestmark = pytest.mark.needs_history

RELEASE = "bd66574"

# Run in the release's folder, which so comes first on the path.
COMMAND = "from boardroom.cli.main import main; main()"

LOBBY = """
import asyncio, json, sys
import boardroom
from boardroom.client import Client, LobbyMessage, Unknown

async def main(url, token):
    async with Client(url, token) as client, client.socket() as socket:
        listed = [game.id for game in (await client.list_games(limit=100)).items]
        for game_id in listed:
            await client.get_game(game_id)
            async for entry in client.all_events(game_id):
                assert not isinstance(entry.event, Unknown), entry
        await client.list_online_bots()
        await socket.watch_lobby()
        lobby = await anext(news async for news in socket if isinstance(news, LobbyMessage))
        print(json.dumps([boardroom.__file__, listed, [game.id for game in lobby.games]]))

asyncio.run(main(*sys.argv[1:]))
"""


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    archive = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, capture_output=True)
    if archive.returncode:
        pytest.skip(f"this copy of the project lacks the history of {RELEASE}")
    folder = tmp_path_factory.mktemp("release")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder, filter="data")
    return folder


async def run_released(release, code, *arguments):
    done = await asyncio.to_thread(
        subprocess.run,
        [sys.executable, "-c", code, *arguments],
        cwd=release,
        env=environment(),
        capture_output=True,
        text=True,
        timeout=180,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout + done.stderr


async def test_the_released_sdk_reads_every_kind_of_game(release, serve, visit):
    visitor = visit(serve())
    ada, bob, cy = [await visitor.new_account() for _ in range(3)]
    timed = {"clock": {"move_seconds": 600}, "bank_seconds": 60, "shuffle_seats": True}
    waiting = [
        await ada.create(3, label="Friday", invited=[bob.id, cy.id], **timed),
        await ada.create(2, host_plays=False, rated=True, invited=[bob.id, cy.id], **timed),
        ok(await ada.post("/v1/matchmaking", {"seats": 4, "rated": True, "opponents": "humans"})),
    ]
    ok(await cy.do("leave", waiting[0]))
    no_show = await ada.create(2, rated=True, **timed)
    ok(await bob.do("join", no_show))
    assert ok(await bob.do("resign", no_show))["status"] == "aborted"

    said = await run_released(release, LOBBY, visitor.server.url, bob.token)
    module, listed, lobby = json.loads(said)
    assert module.startswith(str(release))
    assert set(listed) == {game["id"] for game in (*waiting, no_show)}
    assert set(lobby) == {game["id"] for game in waiting}


async def test_the_released_bot_plays_a_game(release, serve, visit, tmp_path):
    visitor = visit(serve())
    url, organiser, bot = visitor.server.url, await visitor.sign_up(), await visitor.sign_up()
    timed = {"clock": {"move_seconds": 600}, "bank_seconds": 60, "shuffle_seats": True}
    game = await organiser.create(
        3, host_plays=False, bots=["random", "random"], invited=[bot.id], label="Friday", **timed
    )
    (tmp_path / "token").write_text(f"{url} {bot.token}")
    options = ("--url", url, "--game", game["id"], "--token-file", tmp_path / "token")
    await run_released(release, COMMAND, "bot", "steady", *options)
    game = await bot.read(game)
    assert (game["status"], game["seats"][game["you"]]["resigned"]) == ("finished", False)
    (tmp_path / "record").write_text((await bot.get(f"/v1/games/{game['id']}/record")).text)
    replayed = await run_released(release, COMMAND, "replay", "--json", tmp_path / "record")
    assert json.loads(replayed)["cash"] == [each["cash"] for each in game["state"]["players"]]


async def test_the_released_bot_signs_in_and_leaves_a_table(release, serve, visit, tmp_path):
    visitor = visit(serve())
    url, file = visitor.server.url, tmp_path / "token"
    options = ("bot", "random", "--url", url, "--token-file", file, "--rated", "--games", "0")
    await run_released(release, COMMAND, *options)
    bot = visitor.with_token(file.read_text().split()[-1])
    table = ok(await bot.post("/v1/matchmaking", {"seats": 2, "rated": True}))
    await run_released(release, COMMAND, *options)
    assert (await bot.read(table))["you"] is None


def test_todays_bot_plays_at_the_released_server(release, tmp_path):
    program = [sys.executable, "-c", f"import sys; sys.path.insert(0, {str(release)!r}); {COMMAND}"]
    server = Server(tmp_path, f"sqlite:///{tmp_path}/old.db", program)

    def bot(name, *options):
        tokens = ("--token-file", tmp_path / name)
        return boardroom("bot", "random", "--url", server.url, *tokens, *options, timeout=180)

    try:
        server.start()
        with ThreadPoolExecutor() as threads:
            match = ("--seats", 2, "--games", 1, "--rated")
            for done in threads.map(lambda name: bot(name, *match), "ab"):
                assert done.returncode == 0, done.stderr
                assert " with $" in done.stderr
        assert bot("a", "--accept", "--games", 0).returncode == 0
    finally:
        server.kill()
