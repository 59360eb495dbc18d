"""The client's methods against the API's own description, and against a real server."""

import asyncio
import inspect
import json
import re
import uuid
from datetime import UTC, datetime, timedelta
from functools import partial

import pytest

import engine
from boardroom.client import Client, Clock, DisposeOrder, NewTournamentTable, Refused, play
from tests.boardroom.client.players import Witness, against_the_house, own_turn
from tests.support.mail import code_in
from tests.support.schemas import OPENAPI
from tests.support.servers import METRICS_TOKEN, boardroom

OPERATIONS = [
    (method.upper(), path, operation)
    for path, methods in OPENAPI["paths"].items()
    for method, operation in methods.items()
    if "303" not in operation["responses"]  # Such a route only sends a browser to a page.
]


def inputs_of(operation):
    """The names of an operation's query parameters and body fields."""
    names = {each["name"] for each in operation.get("parameters", ()) if each["in"] == "query"}
    if body := operation.get("requestBody"):
        shape = body["content"]["application/json"]["schema"]["$ref"].rpartition("/")[2]
        names |= {*OPENAPI["components"]["schemas"][shape]["properties"]}
    return names


@pytest.mark.parametrize("operation", [o for *_, o in OPERATIONS], ids=lambda o: o["operationId"])
def test_each_operation_is_a_method_that_takes_all_its_inputs(operation):
    name = re.sub("[A-Z]", lambda capital: f"_{capital[0].lower()}", operation["operationId"])
    assert inputs_of(operation) <= {*inspect.signature(getattr(Client, name)).parameters}


@pytest.fixture
def server(serve, smtp):
    return serve(**smtp.settings)


async def test_every_operation_works_and_sends_every_input(server, proxy, smtp, guest, client_of):
    ada, bob = await guest(proxy, "ada"), await guest(proxy, "bob")
    await accounts(ada, client_of(proxy.url))
    await catalogue(ada)
    await mail(await guest(proxy, "eve"), smtp)
    assert "# TYPE" in await client_of(proxy.url, METRICS_TOKEN).get_metrics()
    await seating(ada, bob)
    await invitations(ada, bob)
    await slow_game(ada)
    await a_whole_game(ada)
    made = await asyncio.to_thread(
        boardroom, "keys", "create", "backend", database_url=server.database_url
    )
    operator = client_of(proxy.url, made.stdout)
    await moderation(operator, ada, bob)
    await tournaments(operator, ada, bob)
    await backend(operator, client_of(proxy.url))
    await webhooks(operator, f"{proxy.url}/receiver")
    await bob.delete_me()
    with pytest.raises(Refused, match="token"):
        await bob.get_me()

    for method, path, operation in OPERATIONS:
        route = re.compile(re.sub(r"\{\w+\}", "[^/]+", path))
        made = [r for r in proxy.requests if r.method == method and route.fullmatch(r.path)]
        assert made, f"{operation['operationId']} was never called"
        sent = {name for r in made for name in (*r.query, *json.loads(r.body or "{}"))}
        assert sent == inputs_of(operation), operation["operationId"]


async def accounts(ada, elsewhere):
    login = {"username": uuid.uuid4().hex, "password": "correct horse"}
    assert (await ada.update_me(name="Ada", **login)).username == login["username"]
    login["password"] = "battery staple"
    await ada.update_me(password=login["password"], current_password="correct horse")
    await elsewhere.log_in(**login)
    await elsewhere.narrow_token()
    [other] = [token for token in await ada.list_tokens() if not token.current]
    assert other.scope == "play"
    await ada.end_token(other.id)
    granted = await elsewhere.log_in(**login, scope="play")
    assert elsewhere.token == granted.token != ada.token
    assert (await elsewhere.get_me()).id == ada.id
    await elsewhere.log_out()
    assert elsewhere.token is None
    assert (await elsewhere.get_player(ada.id)).name == "Ada"
    assert (await ada.get_leaderboard("bot", limit=1)).items == ()
    assert (await ada.list_online_bots(limit=1)).items == ()
    assert (await ada.list_rating_changes(ada.id, limit=1)).items == ()
    await refuse_a_cursor(
        ada.get_leaderboard, ada.list_online_bots, partial(ada.list_rating_changes, ada.id)
    )
    assert (await ada.export_me()).player.username == login["username"]


async def mail(eve, smtp):
    address, password = "eve@example.com", "correct horse"
    me = await eve.update_me(username="eve", password=password, email=address, turn_mails=True)
    assert me.pending_email == address
    await eve.confirm_email(code_in(await smtp.next_to(address)))
    await eve.create_game(2, bots=["steady"], ruleset="too-big-to-fail", first_seat=0)
    await eve.unsubscribe(code_in(await smtp.next_to(address)))
    await eve.request_password_reset(address)
    recovered = await eve.confirm_password_reset(code_in(await smtp.next_to(address)), password)
    await eve.log_in(recovered.username, password)
    assert (await eve.update_me(name="Eve")).email == address
    me = await eve.update_me(email=None, current_password=password)
    assert (me.email, me.turn_mails) == (None, False)
    await eve.delete_me()


async def slow_game(ada):
    game = await ada.create_game(2, bots=["steady"], visibility="private")
    key, sell = {"invite": game.invite}, DisposeOrder("toro", "sell")
    game = await ada.pause_game(game.id, 60, **key)
    now = {"move_number": game.state.move_number}
    orders = await ada.set_orders(game.id, dispose=[sell], buy=["amore"], **now, **key)
    assert (orders.dispose, orders.buy.shares) == ((sell,), ("amore",))
    assert await ada.get_orders(game.id, **key) == orders
    await ada.delete_orders(game.id, **key)
    assert await ada.list_order_outcomes(game.id, **key) == ()
    assert (await ada.resume_game(game.id, **key)).paused_until is None
    assert (await ada.return_to_game(game.id, **key)).may_return == ()
    await ada.resign_game(game.id)


async def refuse_a_cursor(*lists):
    for page in lists:
        with pytest.raises(Refused, match="cursor"):
            await page(cursor="non sense")


async def catalogue(ada):
    assert (await ada.get_site()).sign_up == "open"
    assert [ruleset.id for ruleset in await ada.list_rulesets()] == [*engine.RULESETS]
    assert (await ada.get_ruleset("classic")).options == engine.RULESETS["classic"].options
    assert "steady" in [bot.name for bot in await ada.list_bots()]
    await ada.check_health()
    await ada.check_readiness()


async def seating(ada, bob):
    table = await ada.create_game(4, visibility="private", clock=Clock(600), rated=False)
    key = {"invite": table.invite}
    assert (await bob.join_game(table.id, **key)).you == 1
    assert (await bob.chat(table.id, "héllo\n<b>", **key)).event.text == "héllo\n<b>"
    assert len((await ada.add_bot(table.id, "random", **key)).seats) == 3
    order = [bob.id, "house:random", ada.id]
    assert (await ada.arrange_seats(table.id, order, **key)).you == 2
    assert len((await ada.remove_player(table.id, bob.id, **key)).seats) == 2
    assert (await ada.start_game(table.id, **key)).status == "playing"
    assert (await ada.resign_game(table.id, **key)).status == "finished"
    rematch = await ada.rematch(table.id, **key)
    assert rematch.id == (await ada.get_game(table.id)).rematch
    await ada.resign_game(rematch.id)

    spare = await ada.create_game(3, idempotency_key="clé")
    assert (await ada.create_game(3, idempotency_key="clé")).id == spare.id
    assert (await ada.cancel_game(spare.id, **key)).status == "aborted"
    assert (await ada.list_games(player="me", status="aborted")).items[0].id == spare.id
    first = await ada.list_games(player="me", ruleset="mergers", limit=1)
    second = await ada.list_games(player="me", cursor=first.next_cursor, limit=1)
    assert [game.id for game in first.items + second.items] == [spare.id, rematch.id]

    match = await bob.find_match(6, "classic", rated=False, opponents="humans", pace="live")
    assert (match.matchmade, match.seat_count, match.ruleset) == (True, 6, "classic")
    assert len((await bob.fill_with_bots(match.id, **key)).seats) == 6
    with pytest.raises(Refused, match="resign"):
        await bob.leave_game(match.id, **key)


async def invitations(ada, bob):
    settings = {"clock": Clock(600), "bank_seconds": 60, "shuffle_seats": True, "label": "Friday"}
    table = await ada.create_game(2, invited=[bob.id], host_plays=False, **settings)
    assert (table.you, table.label, table.bank_seconds) == (None, "Friday", 60)
    assert [game.id for game in (await bob.list_games(invited=True)).items] == [table.id]
    await bob.leave_game(table.id, reason="busy")
    assert [s.decline_reason for s in (await ada.get_game(table.id)).declined_seats] == ["busy"]
    assert len((await ada.invite_player(table.id, bob.id, invite="x")).held_seats) == 1
    await bob.join_game(table.id, min_seats=2)
    assert [seat.online for seat in (await ada.get_presence(table.id, invite="x")).seats] == [True]


async def moderation(operator, ada, bob):
    table = await ada.create_game(3)
    await bob.join_game(table.id)
    await bob.chat(table.id, "rude")
    await ada.block_player(bob.id)
    assert [player.id for player in await ada.list_blocks()] == [bob.id]
    await ada.unblock_player(bob.id)
    report = await ada.report_player(bob.id, "was rude", game=table.id)

    assert (await operator.list_reports(status="open", limit=1)).items[0].id == report.id
    assert (await operator.close_report(report.id)).status == "closed"
    assert (await operator.read_chat(table.id, limit=1)).items[0].text == "rude"
    await operator.abort_game(table.id)
    assert (await operator.read_admin_log(limit=1)).items[0].target == table.id
    chat = partial(operator.read_chat, table.id)
    await refuse_a_cursor(
        operator.list_reports, operator.read_admin_log, operator.find_players, chat
    )


async def tournaments(operator, ada, bob):
    table, tomorrow = NewTournamentTable(2, Clock(600)), datetime.now(UTC) + timedelta(days=1)
    settings = {"pairing": "swiss", "final": False, "open_to": "humans", "max_entrants": 8}
    settings |= {"starts_at": tomorrow, "description": "Soon", "visibility": "private"}
    made = await ada.create_tournament("Cup", 2, table, break_seconds=None, **settings)
    id, key = made.id, {"invite": made.invite}
    assert (made.break_seconds, made.next_round_at.date()) == (None, tomorrow.date())
    assert (await ada.update_tournament(id, name="Open", **key)).description == "Soon"
    cleared = await ada.update_tournament(id, description=None, starts_at=None)
    assert (cleared.name, cleared.description, cleared.starts_at) == ("Open", None, None)
    for player in (ada, bob):
        assert (await player.enter_tournament(id, **key)).you.status == "entered"
    assert (await ada.start_round(id, 1, tables=[[bob.id, ada.id]], **key)).round == 1
    with pytest.raises(Refused, match="started already"):
        await ada.start_tournament(id, **key)
    [game] = (await bob.list_games(tournament=id, **key)).items
    assert (await bob.list_rounds(id, number=1, **key)).items[0].tables[0].game == game.id
    assert (await bob.withdraw_from_tournament(id, **key)).you.status == "withdrawn"
    await ada.adjust_points(id, bob.id, 1.5, "Set the tables", **key)
    first = await bob.get_standings(id, limit=1, **key)
    assert (first.you.points, first.items) == (1.5, (first.you,))
    assert (await bob.get_standings(id, cursor=first.next_cursor)).items[0].player.id == ada.id
    assert b",1.5," in await bob.get_standings_csv(id, **key)
    assert (await ada.cancel_tournament(id, **key)).status == "cancelled"
    with pytest.raises(Refused, match="cancelled"):
        await ada.remove_entrant(id, bob.id, **key)
    await operator.abort_tournament(id, erase=True)
    assert (await bob.get_tournament(id, **key)).adjustments[0].reason is None
    [listed] = (await bob.list_tournaments(status="cancelled", player="me", limit=1)).items
    assert listed.id == id
    await refuse_a_cursor(bob.list_tournaments)


async def webhooks(operator, url):
    made = await operator.create_webhook(url, ["turn.started"], turn_delay_seconds=5)
    assert made.secret not in repr(made)
    assert [each.id for each in await operator.list_webhooks()] == [made.id]
    assert await operator.list_deliveries(made.id) == ()
    assert (await operator.enable_webhook(made.id)).disabled is None
    await operator.delete_webhook(made.id)
    assert await operator.list_webhooks() == ()


async def backend(operator, cy):
    identity = await operator.sign_in_identity("chat:1", "Di")
    assert identity.token != operator.token
    await operator.delete_player(identity.player.id)

    player = (await cy.sign_up("cy", code="unasked")).id
    await cy.update_me(username="cy", password="correct horse")
    assert (await operator.rename_player(player, "Cy")).name == "Cy"
    await operator.mute_player(player, reason="rude", seconds=600)
    with pytest.raises(Refused) as refusal:
        await cy.update_me(name="Cyrus")
    assert refusal.value.code == "muted"
    await operator.unmute_player(player)
    assert (await cy.update_me(name="Cy")).name == "Cy"
    banned = await operator.ban_player(player, erase=False, reason="cheated", seconds=600)
    assert banned.standing == "banned"
    await operator.refund_opponents(player)
    found = await operator.find_players("cy", banned=True, moderators=False, limit=1)
    assert found.items == (await operator.get_player_details(player),)
    assert (await operator.unban_player(player)).standing == "active"
    await cy.log_in("cy", (await operator.reset_password(player)).password)
    assert (await operator.export_player(player)).player.id == player
    await operator.end_player_tokens(player)
    with pytest.raises(Refused, match="token"):
        await cy.get_me()


async def a_whole_game(ada):
    game_id = await against_the_house(
        ada,
        ruleset="mergers",
        options={"holdings": "hidden"},
        deck=engine.TILES,
        first_seat=0,
        visibility="private",
    )
    game = await own_turn(ada, game_id)
    key = {"invite": game.invite}
    assert [mine.id for mine in (await ada.list_games(my_turn=True)).items] == [game_id]
    assert len((await ada.get_game(game_id, previews=True, **key)).previews) == 6
    tried = await ada.what_if(game_id, game.state.move_number, [], previews=True, **key)
    assert (tried.game.seq, len(tried.game.previews)) == (game.seq, 6)
    made = await ada.make_move(game_id, game.state.move_number, game.legal_moves[0], **key)
    assert made.events[0].event.tile == game.legal_moves[0].tile
    assert (await ada.list_events(game_id, game.seq, **key)).events[0] == made.events[0]

    bot = Witness()
    [outcome] = await play(ada, bot, join=[game_id])
    assert (await ada.get_record(game_id, **key)).deck == engine.TILES
    assert (await ada.get_net_worth(game_id, **key)).turns[-1].net_worth[0] == outcome.cash
    assert (await ada.get_game_ratings(game_id, **key)).seats == ()
    assert (await ada.request_analysis(game_id)).status in ("queued", "running")
    assert (await ada.get_analysis(game_id, **key)).status in ("queued", "running", "done")
    assert b"Move 1 " in await ada.get_board_svg(game_id, at=1, **key)
    assert (await ada.get_board_png(game_id, at=1, **key)).startswith(b"\x89PNG")
    stream = [entry.stamp.seq async for entry in ada.all_events(game_id)]
    assert stream == [*range(1, (await ada.get_game(game_id)).seq + 1)]
    for known, _ in bot.decisions[0], bot.decisions[-1]:
        assert await ada.knowledge(game_id, at=known.view.move_number) == known
