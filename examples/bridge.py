"""A bridge between Boardroom and a chat: it plays a game for two of the chat's users.

    pip install aiohttp standardwebhooks
    BOARDROOM_KEY=... python examples/bridge.py http://localhost:8000 CHAT_URL

Webhooks tell it whose turn it is, so it keeps no socket and polls nothing. At the start and at the
end it posts the board to CHAT_URL, as a form with the fields `content` and `file`.
"""

import asyncio
import os
import random
import sys

import aiohttp
from aiohttp import web
from standardwebhooks import Webhook, WebhookVerificationError

USERS = {"chat:1": "Ada", "chat:2": "Bob"}
"""The chat's own id for each user, and their name."""
EVENTS = ["invitation.created", "turn.started", "game.started", "game.finished", "game.aborted"]


class Bridge:
    def __init__(self, http, server, key, chat):
        self.http, self.server, self.key, self.chat = http, server.rstrip("/"), key, chat
        self.tokens, self.seen = {}, set()
        self.game = self.verifier = None
        self.ready, self.over, self.lock = asyncio.Event(), asyncio.Event(), asyncio.Lock()

    async def call(self, token, method, path, body=None):
        headers = {"Authorization": f"Bearer {token}"}
        async with self.http.request(method, self.server + path, json=body, headers=headers) as got:
            if not got.ok:
                raise RuntimeError(f"{method} {path}: {await got.text()}")
            return await got.json() if got.content_type == "application/json" else await got.read()

    async def sign_in(self, subject):
        """The same subject always gives the same player, with a token that can only play."""
        user = {"subject": subject, "name": USERS[subject]}
        identity = await self.call(self.key, "POST", "/v1/admin/identities", user)
        self.tokens[subject] = identity["token"]
        return identity["player"]["id"]

    async def host_a_game(self, own_url):
        wanted = {"url": own_url, "events": EVENTS}
        webhook = await self.call(self.key, "POST", "/v1/admin/webhooks", wanted)
        self.verifier = Webhook(webhook["secret"])
        try:
            host, guest = USERS
            await self.sign_in(host)
            table = {"seats": 2, "invited": [await self.sign_in(guest)]}
            self.game = (await self.call(self.tokens[host], "POST", "/v1/games", table))["id"]
            self.ready.set()
            await self.over.wait()
        finally:
            await self.call(self.key, "DELETE", f"/v1/admin/webhooks/{webhook['id']}")

    async def receive(self, request):
        """If this raises, the answer is 500, and the server sends the event again."""
        await self.ready.wait()
        try:
            news = self.verifier.verify(await request.read(), dict(request.headers))
        except WebhookVerificationError:
            return web.Response(status=401)
        # A webhook hears of every game on the site, of several events at once, and of some twice.
        async with self.lock:
            if news["data"]["game"] == self.game and request.headers["webhook-id"] not in self.seen:
                await self.act_on(news["type"], self.tokens.get(news["data"].get("subject")))
                self.seen.add(request.headers["webhook-id"])
        return web.Response(status=204)

    async def act_on(self, event, token):
        path = f"/v1/games/{self.game}"
        if event == "invitation.created":
            await self.call(token, "POST", f"{path}/join")
        elif event == "turn.started":
            await self.take_turn(token, path)
        else:
            await self.post(event, await self.call(self.key, "GET", f"{path}/board.png"))
            if event != "game.started":
                self.over.set()

    async def take_turn(self, token, path):
        """A real bridge would ask its user here, in private. The turn may be over by now."""
        game = await self.call(token, "GET", path)
        while game["legal_moves"]:  # One event covers the decisions of a turn that come in a row.
            number = game["state"]["move_number"]
            move = {"move_number": number, "move": random.choice(game["legal_moves"])}
            game = (await self.call(token, "POST", f"{path}/moves", move))["game"]

    async def post(self, event, picture):
        text = f"{' against '.join(USERS.values())}: {event.replace('.', ' ')}"
        form = aiohttp.FormData({"content": text})
        form.add_field("file", picture, filename="board.png", content_type="image/png")
        async with self.http.post(self.chat, data=form, raise_for_status=True):
            print(text, flush=True)


async def main(server, chat):
    async with aiohttp.ClientSession() as http:
        bridge, app = Bridge(http, server, os.environ["BOARDROOM_KEY"], chat), web.Application()
        app.router.add_post("/", bridge.receive)
        await (runner := web.AppRunner(app)).setup()
        # Elsewhere than on the server's machine, listen at an address that the server can reach.
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        try:
            await bridge.host_a_game("http://{}:{}/".format(*runner.addresses[0]))
        finally:
            await runner.cleanup()


if __name__ == "__main__":
    if len(sys.argv) != 3 or "BOARDROOM_KEY" not in os.environ:
        sys.exit(__doc__)
    asyncio.run(main(*sys.argv[1:]))
