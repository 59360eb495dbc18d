"""A bot's author puts it online."""

import json

import pytest

from tests.support.callers import ok
from tests.support.servers import ROOT, boardroom

pytestmark = pytest.mark.journey

BOT = f"{ROOT}/examples/bot.py:choose"


async def test_a_bot_plays_several_games_at_full_speed_and_their_records_replay(
    serve, visit, tmp_path
):
    visitor = visit(server := serve())
    online = ("--url", server.url, "--token-file", "token", "--against", "steady", "--games", 3)
    played = boardroom("bot", BOT, *online, cwd=tmp_path, timeout=180)
    assert played.returncode == 0, played.stderr

    games = ok(await visitor.get("/v1/games", status="finished"))["items"]
    records = [ok(await visitor.get(f"/v1/games/{game['id']}/record")) for game in games]
    replayed = boardroom("replay", "--json", "-", feed="\n".join(map(json.dumps, records)))
    assert (replayed.returncode, len(replayed.stdout.splitlines())) == (0, 3)
