"""Writing the admin log. An entry is written in its act's own transaction, so the log has every act
that was done, and none that was not."""

from typing import NamedTuple

from sqlalchemy.ext.asyncio import AsyncConnection

from app.db.schema.moderation import admin_log
from app.runtime.clock import now
from app.runtime.ids import new_id
from boardroom.wire.moderation import Role


class Act(NamedTuple):
    """One use of an operator's powers."""

    role: Role
    actor: str | None
    act: str
    target: str


async def log_act(connection: AsyncConnection, act: Act | None) -> None:
    """What players do for themselves has no `act`."""
    if act:
        await connection.execute(admin_log.insert(), {"id": new_id(), "at": now(), **act._asdict()})
