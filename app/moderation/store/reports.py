"""Players' reports."""

from collections.abc import Mapping, Sequence
from typing import Any

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from app.db.database import Database, Row
from app.db.schema.games import games
from app.db.schema.moderation import reports
from app.db.schema.players import players
from app.jobs.store import Notification, publish
from app.players.store.acts import Act, log_act
from app.runtime.clock import now

_SUBSTANCE = ("reporter", "player_id", "game", "reason", "name", "lines")


class ReportStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def add(self, report: Mapping[str, Any], news: Notification) -> Row:
        """Returns it, or an open one that says just the same."""
        same = [reports.c[name] == report[name] for name in _SUBSTANCE]
        repeated = _kept().where(*same, reports.c.closed_at.is_(None))

        async def work(connection: AsyncConnection) -> Row:
            if row := (await connection.execute(repeated)).first():
                return row
            await publish(connection, news)
            insert = reports.insert().values(report).returning(reports)
            return (await connection.execute(insert)).one()

        return await self._database.transact(work)

    async def by_id(self, report_id: str) -> Row | None:
        return await self._database.row(_kept().where(reports.c.id == report_id))

    async def newest(
        self, status: str | None, not_about: str | None, before: str | None, most: int
    ) -> Sequence[Row]:
        query, closed_at = _kept(), reports.c.closed_at
        if status:
            query = query.where(closed_at.is_(None) if status == "open" else closed_at.is_not(None))
        if not_about:
            query = query.where(reports.c.player_id != not_about)
        if before:
            query = query.where(reports.c.id < before)
        return await self._database.rows(query.order_by(reports.c.id.desc()).limit(most))

    async def made_by(self, reporter: str, after: str, most: int) -> Sequence[Row]:
        query = _kept().where(reports.c.reporter == reporter, reports.c.id > after)
        return await self._database.rows(query.order_by(reports.c.id).limit(most), "jobs")

    async def close(self, report_id: str, act: Act) -> None:
        update = reports.update().where(reports.c.id == report_id, reports.c.closed_at.is_(None))

        async def work(connection: AsyncConnection) -> None:
            if await connection.scalar(update.values(closed_at=now()).returning(reports.c.id)):
                await log_act(connection, act)

        await self._database.transact(work)


def _kept() -> sa.Select[*tuple[Any, ...]]:
    accused = players.alias("accused")
    query = sa.select(
        reports,
        players.c.name.label("reporter_name"),
        sa.select(accused.c.standing).where(accused.c.id == reports.c.player_id).label("standing"),
        sa.select(games.c.status).where(games.c.id == reports.c.game).label("game_status"),
    )
    return query.outerjoin(players, players.c.id == reports.c.reporter).where(
        reports.c.expires_at > now()
    )
