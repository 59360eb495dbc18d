"""The rows of the admin log."""

from collections.abc import Sequence

import sqlalchemy as sa

from app.db.database import Database, Row
from app.db.schema.moderation import admin_log as log
from app.db.schema.players import players
from app.players.store.acts import Act, log_act

_actor, _target = players.alias("actors"), players.alias("targets")
_ENTRIES = (
    sa.select(log, _actor.c.name.label("actor_name"), _target.c.name.label("target_name"))
    .outerjoin(_actor, _actor.c.id == log.c.actor)
    .outerjoin(_target, _target.c.id == log.c.target)
)


class LogStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def add(self, act: Act) -> None:
        await self._database.transact(lambda connection: log_act(connection, act))

    async def newest(self, before: str | None, most: int) -> Sequence[Row]:
        query = _ENTRIES.where(log.c.id < before) if before else _ENTRIES
        return await self._database.rows(query.order_by(log.c.id.desc()).limit(most))
