"""Putting together the features whose work is done as durable jobs."""

from app.analysis import routes as analysis_routes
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
from app.webhooks import routes as webhook_routes
from app.webhooks.attempt_log import SAVE_SECONDS, AttemptLog
from app.webhooks.courier import Courier
from app.webhooks.sender import Sender
from app.webhooks.service import WebhookService
from app.webhooks.store import DELIVER, WebhookStore

ROUTES = (webhook_routes.routes, analysis_routes.routes)


class Jobs:
    def __init__(self, core: Core) -> None:
        self._chores, self._store = core.chores, JobStore(core.database)
        delay = millis(core.settings.archive_after_seconds)
        self.archiver = Archiver(ArchiveStore(core.database), delay)
        self._first_job: Job | None = self.archiver.first_job()
        analyses, webhooks = AnalysisStore(core.database), WebhookStore(core.database)
        self._sender, self._attempts = Sender(), AttemptLog(webhooks)

        workers: dict[str, Worker] = {
            **{kind: Unhurried(handler) for kind, handler in self.archiver.handlers.items()},
            ANALYSE: OneAtATime(Analyst(analyses, core.history, core.search_pool).analyse),
            DELIVER: Courier(webhooks, core.loader, core.past, self._sender, self._attempts),
        }
        self._runner = Runner(self._store, workers, core.chores)
        self.services: tuple[object, ...] = (
            Analyses(analyses, core.loader, core.limits),
            WebhookService(webhooks),
        )

    def start(self) -> None:
        self._chores.repeat(self._poll, POLL_SECONDS)
        self._chores.repeat(self._attempts.save, SAVE_SECONDS)

    async def stop(self) -> None:
        """The chores have been cancelled by now."""
        await self._sender.close()

    async def _poll(self) -> None:
        if self._first_job:
            await self._store.schedule(self._first_job)
            self._first_job = None
        await self._runner.poll()
