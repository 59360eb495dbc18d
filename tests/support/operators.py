"""Operators and moderators. Keys and roles go straight into the database, since that is quick."""

import asyncio
import uuid

from app.players import keys
from tests.support.callers import PASSWORD, ok
from tests.support.databases import run_sql
from tests.support.servers import boardroom


async def new_key(visitor):
    """A caller with a service key, whose `id` is the key's name."""
    (text, key_hash), name = keys.new_key(), f"key-{uuid.uuid4().hex}"
    row = f"(name, hash, created_at) VALUES ('{name}', '{key_hash}', 0)"
    run_sql(visitor.server.database_url, f"INSERT INTO service_keys {row};")
    key = visitor.with_token(text)
    key.id = name
    return key


async def new_moderator(visitor, name="mod"):
    player = await visitor.new_account(name)
    promotion = f"UPDATE players SET moderator = true WHERE id = '{player.id}';"
    run_sql(visitor.server.database_url, promotion)
    return player


async def new_identity(key, name="ada", subject=None):
    request = {"subject": subject or f"chat:{uuid.uuid4().hex}", "name": name}
    made = ok(await key.post("/v1/admin/identities", request), 200)
    player = key.with_token(made["token"])
    player.id, player.subject = made["player"]["id"], request["subject"]
    return player


async def log_in(player, **more):
    """An account, with another token."""
    login = {"username": player.username, "password": PASSWORD, **more}
    again = player.with_token(ok(await player.post("/v1/tokens", login), 201)["token"])
    again.username = player.username
    return again


async def command(server, *arguments, status=0):
    """What `boardroom` prints on a server's database: its output and its errors together."""
    where = {"cwd": server.folder, "database_url": server.database_url}
    ended = await asyncio.to_thread(boardroom, *arguments, timeout=120, **where)
    assert ended.returncode == status, ended.stderr
    return ended.stdout + ended.stderr


async def every_item(caller, path, **query):
    """All of a paged list."""
    page = ok(await caller.get(path, **query))
    if page["next_cursor"] is None:
        return page["items"]
    return page["items"] + await every_item(caller, path, **query | {"cursor": page["next_cursor"]})
