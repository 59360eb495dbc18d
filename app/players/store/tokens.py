"""Adding and ending tokens, within the transactions that do so."""

from typing import Literal, NamedTuple, TypeAlias

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from app.db.schema.players import ended_tokens, tokens
from app.runtime.clock import DAY, now

MAX_TOKENS = 50
_MAX_USER_AGENT = 256
_CAUSES_KEPT = 90 * DAY

Cause: TypeAlias = Literal[
    "logged_out", "ended_elsewhere", "password_changed", "operator", "replaced", "deleted"
]


class NewToken(NamedTuple):
    hash: str
    scope: str
    user_agent: str | None = None
    key_name: str | None = None
    """The service key that asked for it."""


async def add_token(connection: AsyncConnection, player_id: str, token: NewToken) -> None:
    agent = token.user_agent and token.user_agent[:_MAX_USER_AGENT]
    row = token._asdict() | {"player_id": player_id, "created_at": now(), "user_agent": agent}
    await connection.execute(tokens.insert(), row)


async def make_room_for_a_token(connection: AsyncConnection, player_id: str) -> None:
    theirs = sa.select(tokens.c.hash).where(tokens.c.player_id == player_id)
    oldest = theirs.order_by(tokens.c.created_at.desc()).offset(MAX_TOKENS - 1)
    await end_tokens(connection, tokens.c.hash.in_(oldest), "replaced")


async def end_tokens(connection: AsyncConnection, which: sa.ColumnElement[bool], why: Cause) -> int:
    """Gives the number that were ended."""
    ended = (await connection.scalars(tokens.delete().where(which).returning(tokens.c.hash))).all()
    if ended:
        cause = {"cause": why, "expires_at": now() + _CAUSES_KEPT}
        await connection.execute(ended_tokens.insert(), [{"hash": each, **cause} for each in ended])
    return len(ended)
