"""Analyses as rows."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from app.db.database import Database
from app.db.schema.analyses import analyses
from app.db.schema.players import players
from app.jobs.store import Job, add_jobs
from app.runtime.clock import Millis
from boardroom.wire.analysis import AnalysisStatus

ANALYSE = "analyse"
"""The kind of job. Its key is the game's id."""


class Stored(NamedTuple):
    status: AnalysisStatus
    moves: str
    """The JSON of those done so far, as the API gives it."""


class Asked(NamedTuple):
    status: AnalysisStatus
    at: Millis


_QUEUED = Stored("queued", "[]")


class AnalysisStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def find(self, game_id: str) -> Stored | None:
        row = await self._database.row(_of(game_id))
        return Stored._make(row) if row else None

    async def ask(
        self,
        game_id: str,
        player: str,
        now: Millis,
        since: Millis,
        check: Callable[[Sequence[Asked]], None],
    ) -> Stored:
        """Queue one if there is none, and if `check` passes what the player has asked for since."""

        async def work(connection: AsyncConnection) -> Stored:
            # One player's requests take turns, so that many at once cannot all pass the check.
            asker = sa.select(players.c.id).where(players.c.id == player)
            await connection.execute(asker.with_for_update(key_share=True))
            if found := (await connection.execute(_of(game_id))).first():
                return Stored._make(found)
            theirs = sa.select(analyses.c.status, analyses.c.asked_at).where(
                analyses.c.asked_by == player, analyses.c.asked_at > since
            )
            check(list(map(Asked._make, await connection.execute(theirs))))
            row = {"game_id": game_id, "asked_by": player, "asked_at": now, **_QUEUED._asdict()}
            await connection.execute(self._database.insert_if_new(analyses), row)
            await add_jobs(self._database, connection, [Job(ANALYSE, game_id, now)])
            return _QUEUED

        return await self._database.transact(work)

    async def save(self, game_id: str, progress: Stored) -> None:
        """Every replica finds the same, so one that has fallen behind is simply ignored."""
        further = analyses.update().where(
            analyses.c.game_id == game_id,
            analyses.c.status != "done",
            sa.func.length(analyses.c.moves) <= len(progress.moves),
        )
        saved = further.values(progress._asdict()).returning(analyses.c.game_id)
        await self._database.write(saved, "jobs")


def _of(game_id: str) -> sa.Select[str, str]:
    return sa.select(analyses.c.status, analyses.c.moves).where(analyses.c.game_id == game_id)
