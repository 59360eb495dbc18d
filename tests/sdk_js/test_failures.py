"""What the client does when the network, the server or its caller fails it."""

import asyncio
import itertools
import json
import signal

import pytest

from tests.boardroom.client.proxies import Cut, Proxy, first, page
from tests.support.callers import PASSWORD, PATIENCE, ok
from tests.support.operators import new_key
from tests.support.tables import Table

PRELUDE = """
import { Client, Refusal } from "boardroom-client";
const [url, token, id] = process.argv.slice(2);
const client = new Client(url, { token });
const say = (...things) => console.log(JSON.stringify(things));
const failure = (error) => (error instanceof Refusal ? error.code : error.message);
"""


async def said_by(process):
    return [json.loads(line) for line in (await process.succeeds()).splitlines()]


async def test_a_lost_answer_makes_one_game_move_line_and_resignation(node, proxy, visitor):
    ada, lost = await visitor.sign_up(), set()

    def lose_each_first_answer(request, body):
        if request.method == "POST" and request.path not in lost:
            lost.add(request.path)
            raise Cut
        return body

    proxy.edit_answer = lose_each_first_answer
    script = """
    const body = { seats: 2, bots: ["steady"], ruleset: "too-big-to-fail", first_seat: 0 };
    const game = await client.call("post", "/v1/games", { body });
    const { events } = await client.move(game, game.legal_moves[0]);
    say(events[0].type, await client.move(game, game.legal_moves[1]));
    const chat = { path: { game_id: game.id }, body: { text: "hello" } };
    say(await client.call("post", "/v1/games/{game_id}/chat", chat).catch(failure));
    say((await client.call("post", "/v1/games/{game_id}/resign", { path: chat.path })).status);
    """
    said = await said_by(await node(PRELUDE + script, proxy.url, ada.token))

    assert said == [["tile_placed", None], ["unreachable"], ["finished"]]
    assert [len(proxy.asked(path)) for path in ("/games", "/moves", "/chat")] == [2, 3, 1]
    assert len(ok(await ada.get("/v1/games", player="me"))["items"]) == 1


async def test_it_waits_as_told_unless_that_is_longer_than_it_may(node, proxy, visitor):
    problem = {"status": 429, "code": "rate_limited", "detail": "slow down", "retry_after": 1}
    refusal = page(429, json.dumps(problem).encode(), content_type="application/problem+json")
    answers = iter([refusal, refusal, None, page(503, retry_after=1), None])
    proxy.intercept = lambda _: next(answers)
    script = """
    const rename = ["patch", "/v1/me", { body: { name: "Bo" } }];
    say(await client.call(...rename, { retrySeconds: 0.5 }).catch(failure));
    say((await client.call(...rename)).name, (await client.call("get", "/v1/me")).name);
    """
    said = await said_by(await node(PRELUDE + script, proxy.url, (await visitor.sign_up()).token))

    assert said == [["rate_limited"], ["Bo", "Bo"]]
    _, refused, renamed, bounced, read = (request.at for request in proxy.requests)
    assert min(renamed - refused, read - bounced) >= 1


async def test_following_misses_nothing_through_cuts_and_stops_with_its_token(node, proxy, visitor):
    table, count = await Table.open(visitor), itertools.count(1)
    await table.play(3)

    def lose_some(message):
        if message["type"] == "game" and next(count) in (2, 7):
            raise Cut
        return [message]

    proxy.edit_message = lose_some
    script = """
    client.on("ended", ({ code }) => console.log("ended", code));
    try {
      for await (const { events } of client.follow(id, { after: 4 })) {
        for (const { seq } of events) console.log(`<${seq}>`);
      }
    } catch (error) {
      console.log("threw", failure(error), client.token);
    }
    """
    follower = await node(PRELUDE + script, proxy.url, table.players[0].token, table.id)
    for _ in range(8):
        await follower.says(f"<{(await table.play(1))['seq']}>")
    ok(await table.players[0].call("DELETE", "/v1/tokens/current"))

    # It exits by itself, so no timer is left to reconnect.
    assert (await follower.succeeds()).splitlines() == [
        *(f"<{seq}>" for seq in range(5, table.game["seq"] + 1)),
        "ended unauthenticated",
        "threw unauthenticated null",
    ]
    assert len(proxy.asked("/v1/ws")) == 3


async def test_a_ban_stops_the_client_which_says_why_and_until_when(node, proxy, visitor):
    key, ada = await new_key(visitor), await visitor.sign_up()
    script = """
    client.on("ended", ({ code, reason, until }) => say(code, reason, until !== null));
    try {
      for await (const _ of client.followInvitations()) say("connected");
    } catch (error) {
      say(failure(error));
    }
    client.token = token;
    say(await client.followLobby().next().catch(failure));
    """
    follower = await node(PRELUDE + script, proxy.url, ada.token)
    await follower.says("connected")
    ok(await key.post(f"/v1/admin/players/{ada.id}/ban", {"reason": "spam", "seconds": 3600}))

    # It exits by itself, so no timer is left to reconnect.
    assert await said_by(follower) == [["connected"], *2 * [["banned", "spam", True], ["banned"]]]
    assert len(proxy.asked("/v1/ws")) == 2


async def test_a_slow_loop_gets_the_newest_game_and_a_busy_watch_is_repeated(node, proxy, visitor):
    table = await Table.open(visitor)
    problem = {"status": 503, "code": "unavailable", "detail": "busy", "retry_after": 0}
    refuse = first(1, lambda watch: {"type": "error", "id": watch["id"], "problem": problem})
    proxy.admit = lambda message: message["type"] == "watch" and refuse(message)
    script = """
    const third = new Promise((wake) => {
      client.on("message", ({ game }) => game?.state.move_number === 3 && wake());
    });
    for await (const { game, events } of client.follow(id)) {
      say(game.state.move_number, events[0].seq, events.at(-1).seq);
      await third;
      if (game.state.move_number) client.close();
    }
    """
    follower, start = await node(PRELUDE + script, proxy.url, "", table.id), table.game["seq"]
    await follower.says(r"\[0,")
    end = (await table.play(3))["seq"]
    assert await said_by(follower) == [[0, 1, start], [3, start + 1, end]]


async def test_logging_in_and_out_and_each_mistake_says_what_is_wrong(node, proxy, visitor):
    ada = await visitor.new_account()
    script = f"""
    const account = {{ username: "{ada.username}", password: "{PASSWORD}" }};
    say(await client.call("get", "/v1/me").catch(failure), client.token);
    await client.logIn(account);
    say(await client.logIn({{ ...account, password: "a wrong one" }}).catch(failure));
    say((await client.call("get", "/v1/me")).id);
    const change = (body) => client.call("patch", "/v1/me", {{ body }}).then(() => "done", failure);
    const password = "a newer password";
    say(await change({{ password }}), await change({{ password, current_password: "{PASSWORD}" }}));
    say(await client.follow("g_none").next().catch(failure));
    say(await client.call("get", "/v1/games/{{game_id}}").catch(failure));
    say(await new Client(new URL("/", url)).call("get", "/v1/me").catch(String));
    try {{ new Client("localhost:8000") }} catch (error) {{ say(failure(error)) }}
    const copy = new Client(url, {{ token: client.token }});
    await client.logOut();
    say(await copy.follow("g_none").next().catch(failure));
    delete globalThis.WebSocket;
    say(await client.followLobby().next().catch(failure));
    """
    elsewhere = proxy.url.removesuffix("club")
    assert await said_by(await node(PRELUDE + script, proxy.url, "br_ended")) == [
        ["unauthenticated", None],
        ["unauthenticated"],
        [ada.id],
        ["wrong_password", "done"],
        ["game_not_found"],
        ["/v1/games/{game_id} needs path.game_id"],
        [f"Refusal: The answer from {elsewhere} (status 404) is not a Boardroom server's."],
        ['"localhost:8000" is not a server\'s address, such as http://localhost:8000'],
        ["unauthenticated"],
        ["There is no WebSocket here. Use Node 22, or --experimental-websocket."],
    ]


async def test_a_lost_answer_to_matchmaking_gives_the_table_that_it_filled(
    node, serve, visit, exits
):
    visitor = visit(serve())
    proxy = await Proxy(visitor.server).start()
    exits.push_async_callback(proxy.stop)
    ada, bo = await visitor.sign_up(), await visitor.sign_up()
    table = ok(await ada.post("/v1/matchmaking", {"seats": 2}))

    def lose_the_first_answer(_, body):
        if len(proxy.asked("/matchmaking")) == 1:
            raise Cut
        return body

    proxy.edit_answer = lose_the_first_answer
    script = 'say((await client.call("post", "/v1/matchmaking", { body: { seats: 2 } })).id);'
    assert await said_by(await node(PRELUDE + script, proxy.url, bo.token)) == [[table["id"]]]
    assert len(proxy.asked("/matchmaking")) == 2


async def test_invitations_and_presence_are_true_again_on_a_new_socket(node, proxy, visitor):
    ada, bo = await visitor.sign_up(), await visitor.sign_up()
    game = await ada.create(3, invited=[bo.id], label="first")
    script = """
    (async () => {
      for await (const games of client.followInvitations()) say(games.map(({ label }) => label));
    })();
    for await (const seats of client.followPresence(id)) say(seats.length, "seats");
    """
    follower = await node(PRELUDE + script, proxy.url, bo.token, game["id"])
    await follower.says(r'\[\["first"\]\]')
    await follower.says('1,"seats"')

    def lose_the_end(message):
        if message["type"] == "invitation_ended" and message["game"] == game["id"]:
            raise Cut
        return [message]

    proxy.edit_message = lose_the_end
    ok(await bo.do("join", game))
    await ada.create(invited=[bo.id], label="second")
    await follower.says(r'\[\["second"\]\]')
    await follower.says('2,"seats"')
    assert len(proxy.asked("/v1/ws")) == 2


async def test_a_socket_that_goes_silent_is_noticed_and_so_is_its_return(node, proxy, visitor):
    table = await Table.open(visitor)
    script = """
    client.on("online", (online) => say("online", online));
    for await (const _ of client.follow(id)) say("following");
    """
    follower = await node(PRELUDE + script, proxy.url, "", table.id)
    await follower.says("following")
    proxy.edit_message = lambda _: []
    await follower.says('"online",false')
    proxy.edit_message = lambda message: [message]
    await table.play(1)
    await follower.says('"online",true')


@pytest.mark.parametrize("silent_at", ["the handshake", "an open socket", "the probe"])
async def test_closing_lets_node_exit_while_the_server_is_silent(node, proxy, silent_at):
    stalled, silence = asyncio.Event(), b"H"  # The start of an answer that never goes on.

    def stall(request):
        if silent_at == "the probe" and request.path.endswith("/ws"):
            return page(502)
        stalled.set()
        return None if silent_at == "an open socket" else silence

    proxy.intercept = stall
    script = """
    process.once("SIGUSR2", () => client.close());
    // A request that timed out would end the process too, so none may.
    AbortSignal.timeout = () => new AbortController().signal;
    client.on("message", ({ type }) => say(type));
    client.connect();
    """
    closer = await node(PRELUDE + script, proxy.url, "")
    await asyncio.wait_for(stalled.wait(), PATIENCE)
    if silent_at == "an open socket":
        await closer.says("pong")
        proxy.mute()
    closer.signal(signal.SIGUSR2)
    # The server would give up on a silent socket after 40 seconds, and so end the process too.
    await asyncio.wait_for(closer.succeeds(), PATIENCE)
