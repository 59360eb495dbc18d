"""The example that bridges a server and a chat."""

import asyncio
import sys
from email import message_from_bytes
from io import BytesIO

import pytest
from PIL import Image

from tests.app.webhooks.receivers import WEBHOOKS
from tests.support.callers import ok
from tests.support.operators import new_key
from tests.support.servers import ROOT, environment


def fields_of(request):
    head = f"Content-Type: {request.headers['Content-Type']}\r\n\r\n".encode()
    return [
        part.get_payload(decode=True)
        for part in message_from_bytes(head + request.body).get_payload()
    ]


@pytest.mark.journey
async def test_it_plays_a_whole_game_for_two_outside_users_and_posts_the_board(
    serve, visit, listen
):
    key, chat = await new_key(visit(server := serve())), await listen()
    command = (sys.executable, ROOT / "examples/bridge.py", server.url, chat.url)
    bridge = await asyncio.create_subprocess_exec(*command, env=environment(key=key.token))
    try:
        assert await asyncio.wait_for(bridge.wait(), 180) == 0
    finally:
        if bridge.returncode is None:
            bridge.kill()
            await bridge.wait()

    (started, first), (finished, last) = map(fields_of, chat.requests)
    assert (started, finished) == (
        b"Ada against Bob: game started",
        b"Ada against Bob: game finished",
    )
    (game,) = ok(await key.get("/v1/games", status="finished"))["items"]
    assert last == (await key.get(f"/v1/games/{game['id']}/board.png")).content != first
    assert Image.open(BytesIO(first)).format == "PNG"
    players = ok(await key.get("/v1/admin/players"))["items"]
    assert {(each["subject"], each["games_played"]) for each in players} == {
        ("chat:1", 1),
        ("chat:2", 1),
    }
    assert (ok(await key.get(WEBHOOKS))["items"], server.errors) == ([], [])
