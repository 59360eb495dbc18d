"""Compacting games that are over."""

import asyncio
from collections.abc import AsyncIterator, Sequence

from pydantic_core import from_json

from app.archive.store.archives import ArchiveStore
from app.games.store.packing import pack, unpack
from app.games.store.rows import ARCHIVE, ChangeRow
from app.jobs.store import Job
from app.jobs.workers import Handler
from app.runtime import clock
from app.runtime.damage import Damaged, reading

_SURVEY = "find_unarchived"
"""The job that finds the games which an earlier release ended. Its key is where to start."""
_PAGE = 500


class Archiver:
    def __init__(self, store: ArchiveStore, delay: clock.Millis) -> None:
        self._store, self._delay = store, delay
        self.handlers: dict[str, Handler] = {ARCHIVE: self._archive_job, _SURVEY: self._survey_job}

    def first_job(self) -> Job:
        """It waits as long as a game would, so that a rolling upgrade can finish first."""
        return Job(_SURVEY, "", clock.now() + self._delay)

    async def archive(self, game_id: str) -> bool:
        """False if the game is not over, or is archived already, does not exist or is damaged."""
        if not (rows := await self._store.unarchived(game_id)):
            return False
        try:
            with reading("game", game_id):
                data = await asyncio.to_thread(_pack_and_check, rows)
            return await self._store.replace(game_id, rows[-1].seq, data)
        except Damaged:
            return False

    async def unarchived(self) -> AsyncIterator[str]:
        after = ""
        while page := await self._store.survey(after, _PAGE):
            after = page[-1].id
            for game in page:
                if game.at is not None:
                    yield game.id

    async def _archive_job(self, game_id: str) -> Sequence[Job]:
        await self.archive(game_id)
        return ()

    async def _survey_job(self, after: str) -> Sequence[Job]:
        page = await self._store.survey(after, _PAGE)
        found = [
            Job(ARCHIVE, game.id, game.at + self._delay) for game in page if game.at is not None
        ]
        return [*found, Job(_SURVEY, page[-1].id, clock.now())] if page else ()


def _pack_and_check(rows: list[ChangeRow]) -> bytes:
    """A damaged row stays where it is, so that it can still be mended by hand."""
    for row in rows:
        from_json(row.snapshot)
        from_json(row.events)
    if unpack(rows[0].game_id, data := pack(rows)) != rows:
        raise ValueError("a game would not come back from its archive as it is")
    return data
