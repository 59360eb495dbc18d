"""Service keys and identities."""

import asyncio
import json
import uuid
from functools import partial

from tests.support.callers import PASSWORD, eventually, ok, refusal
from tests.support.databases import dump
from tests.support.operators import command, every_item, new_identity, new_key
from tests.support.servers import boardroom
from tests.support.tables import Table


async def test_a_key_is_shown_once_stored_hashed_and_revoked_everywhere(visit, replicas):
    server, name = replicas[0], f"Bridge {uuid.uuid4().hex}"
    url = server.database_url
    made = await asyncio.to_thread(boardroom, "keys", "create", name, database_url=url, timeout=120)
    (text,) = made.stdout.splitlines()
    keys = [visit(replica).with_token(text) for replica in replicas]
    for key in keys:
        ok(await key.get("/v1/admin/players"))

    listed = await command(server, "keys", "list", "--json")
    assert name in [json.loads(line)["name"] for line in listed.splitlines()]
    assert text.removeprefix("br_key.") not in listed + dump(url) + server.log
    assert "another key" in await command(server, "keys", "create", name.lower(), status=1)

    await command(server, "keys", "revoke", name.upper())
    for key in keys:
        assert refusal(await key.get("/v1/admin/players")) == (401, "unauthenticated")
    assert "no key" in await command(server, "keys", "revoke", name, status=1)


async def test_a_keys_tokens_outlive_its_rotation_and_end_with_it(visit, replicas):
    key, other_key = await new_key(visit(replicas[0])), await new_key(visit(replicas[0]))
    ada = (await new_identity(key)).on(replicas[1])
    eve, socket = await new_identity(other_key), await ada.socket()

    rotated = key.with_token((await command(replicas[0], "keys", "rotate", key.id)).strip())
    assert refusal(await key.get("/v1/admin/players")) == (401, "unauthenticated")
    bob = await new_identity(rotated)
    ok(await ada.get("/v1/me"))

    assert "tokens ended: 2\n" in await command(replicas[0], "keys", "revoke", key.id)
    assert await socket.closed() == 1008
    for player in (ada, bob):
        await eventually(partial(is_signed_out, player))
    ok(await eve.get("/v1/me"))


async def is_signed_out(player):
    return (await player.get("/v1/me")).status_code == 401


async def test_deleting_a_banned_player_keeps_the_ban_until_it_is_lifted(visitor):
    key, newcomer = await new_key(visitor), await visitor.sign_up()
    identity, account = await new_identity(key), await visitor.new_account()
    for player in (identity, account):
        ok(await key.post(f"/v1/admin/players/{player.id}/ban"))
        ok(await key.call("DELETE", f"/v1/admin/players/{player.id}"), 204)
    stored = dump(visitor.server.database_url)
    assert (identity.subject in stored, account.username in stored) == (False, False)

    again = {"subject": identity.subject, "name": "ada"}
    claim = {"username": account.username.upper(), "password": PASSWORD}
    assert refusal(await key.post("/v1/admin/identities", again)) == (403, "banned")
    assert refusal(await newcomer.call("PATCH", "/v1/me", claim)) == (409, "username_taken")
    banned = await every_item(key, "/v1/admin/players", banned=True)
    assert {identity.id, account.id} <= {player["id"] for player in banned}

    for who in (identity.id, account.username):
        ok(await key.post(f"/v1/admin/players/{who}/unban"))
    ok(await key.post("/v1/admin/identities", again))
    ok(await newcomer.call("PATCH", "/v1/me", claim))


async def test_one_subject_is_one_account_however_it_races(visitor):
    key, subject = await new_key(visitor), f"chat:{uuid.uuid4().hex}"
    players = await asyncio.gather(*(new_identity(key, "Ada", subject) for _ in range(8)))
    players.append(await new_identity(key, "Renamed", f" {subject} "))
    assert len({player.token for player in players}) == 9
    seen = [ok(await player.get("/v1/me")) for player in players]
    assert {(me["id"], me["name"]) for me in seen} == {(players[0].id, "Ada")}
    assert (await new_identity(key, "Ada", subject.upper())).id != players[0].id


async def test_an_identity_plays_rated_games_and_cannot_be_taken_over(visitor):
    key = await new_key(visitor)
    ada, bob = await new_identity(key), await new_identity(key)
    me = ok(await ada.get("/v1/me"))
    assert (me["scope"], me["account"], me["username"], me["rating"]) == ("play", True, None, 1000)
    assert (await Table.seat([ada, bob], rated=True, clock={"move_seconds": 600})).game["rated"]

    taken = await ada.call("PATCH", "/v1/me", {"username": "thief", "password": PASSWORD})
    assert refusal(taken) == (403, "scope_too_narrow")
    assert ada.subject not in str([me, ok(await visitor.get(f"/v1/players/{ada.id}"))])
    reset = await key.post(f"/v1/admin/players/{ada.id}/reset-password")
    assert refusal(reset) == (403, "account_required")


async def test_a_banned_subject_stays_out_and_a_deleted_one_starts_afresh(visitor):
    key = await new_key(visitor)
    ada = await new_identity(key)
    ok(await key.post(f"/v1/admin/players/{ada.id}/ban"))
    again = await key.post("/v1/admin/identities", {"subject": ada.subject, "name": "ada"})
    assert refusal(again) == (403, "banned")
    ok(await key.post(f"/v1/admin/players/{ada.id}/unban"))
    assert (await new_identity(key, subject=ada.subject)).id == ada.id
    ok(await key.call("DELETE", f"/v1/admin/players/{ada.id}"), 204)
    assert (await new_identity(key, subject=ada.subject)).id != ada.id


async def test_a_bad_identity_names_its_field(visitor):
    key = await new_key(visitor)
    for wrong in (
        *({"subject": subject} for subject in ("", " ", "a\0b", "a\nb", "x" * 256, 123, None)),
        {"name": " "},
        {"kind": "robot"},
    ):
        reply = await key.post("/v1/admin/identities", {"subject": "s", "name": "ada"} | wrong)
        assert (reply.status_code, [reply.json()["field"]]) == (422, list(wrong))


async def test_a_key_sees_a_game_as_a_spectator_does(visitor):
    key, table = await new_key(visitor), await Table.open(visitor)
    assert await key.read(table.game) == await visitor.read(table.game)
