"""Putting together the features whose work is done as durable jobs."""

from app.analysis import routes as analysis
from app.analysis.analyst import Analyst
from app.analysis.service import Analyses
from app.analysis.store import ANALYSE, AnalysisStore
from app.archive.archiver import Archiver
from app.archive.store.archives import ArchiveStore
from app.jobs.runner import POLL_SECONDS, Runner
from app.jobs.store import Job, JobStore
from app.jobs.workers import OneAtATime, Unhurried, Worker
from app.runtime.clock import millis
from app.server.core import Core
from app.server.site import Site

ROUTES = (analysis.routes,)


class Jobs:
    def __init__(self, core: Core, site: Site) -> None:
        self._chores, self._store = core.chores, JobStore(core.database)
        delay = millis(core.settings.archive_after_seconds)
        self.archiver = Archiver(ArchiveStore(core.database), delay)
        self._first_job: Job | None = self.archiver.first_job()
        analyses = AnalysisStore(core.database)

        workers: dict[str, Worker] = {
            **{kind: Unhurried(handler) for kind, handler in self.archiver.handlers.items()},
            ANALYSE: OneAtATime(Analyst(analyses, core.history, core.search_pool).analyse),
        }
        self._runner = Runner(self._store, workers, core.chores)
        self.services: tuple[object, ...] = (Analyses(analyses, core.loader, core.limits),)

    def start(self) -> None:
        self._chores.repeat(self._poll, POLL_SECONDS)

    async def stop(self) -> None:
        """The chores have been cancelled by now."""

    async def _poll(self) -> None:
        if self._first_job:
            await self._store.schedule(self._first_job)
            self._first_job = None
        await self._runner.poll()
