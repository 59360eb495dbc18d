"""Putting together the features whose work is done as durable jobs."""

from app.archive.archiver import Archiver
from app.archive.store.archives import ArchiveStore
from app.http.routing import Routes
from app.jobs.runner import POLL_SECONDS, run_jobs
from app.jobs.store import Job, JobStore
from app.runtime.clock import millis
from app.server.core import Core
from app.server.site import Site

ROUTES: tuple[Routes, ...] = ()


class Jobs:
    def __init__(self, core: Core, site: Site) -> None:
        self._chores, self._store = core.chores, JobStore(core.database)
        delay = millis(core.settings.archive_after_seconds)
        self.archiver = Archiver(ArchiveStore(core.database), delay)
        self._first_job: Job | None = self.archiver.first_job()
        self.services: tuple[object, ...] = ()

    def start(self) -> None:
        self._chores.repeat(self._run, POLL_SECONDS)

    async def stop(self) -> None:
        """The chores have been cancelled by now."""

    async def _run(self) -> None:
        if self._first_job:
            await self._store.schedule(self._first_job)
            self._first_job = None
        await run_jobs(self._store, self.archiver.handlers)
