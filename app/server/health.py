"""What operators' tools ask."""

from dataclasses import dataclass
from typing import Literal

from fastapi import Response
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from app.db.database import Database, Unavailable
from app.games.background.timekeeper import Timekeeper
from app.http.responses import answer
from app.http.routing import Answer, Routes, Service
from app.runtime import metrics, metrics_folder

routes = Routes("operations", "For load balancers and monitoring.")


@dataclass(frozen=True, slots=True)
class Health:
    """All is well."""

    status: Literal["ok"] = "ok"


class Monitor:
    """What this process says of itself."""

    def __init__(self, database: Database, timekeeper: Timekeeper) -> None:
        self._database, self._timekeeper = database, timekeeper
        self.is_stopping = False

    async def check_ready(self) -> None:
        if self.is_stopping:
            raise Unavailable("this server is stopping")
        await self._database.ping()
        if not self._can_write():
            raise Unavailable("the database is not taking writes; the server's log says why")

    async def update_figures(self) -> None:
        metrics_folder.restore()
        metrics.database_up.set(self._can_write())

    def _can_write(self) -> bool:
        return self._timekeeper.is_running and not self._database.condition.fault


_YES = Answer(Health, Health, description="Yes.")


@routes.get("/healthz", "checkHealth", _YES)
async def check_health() -> Response:
    """Whether the process lives. It never asks the database."""
    return answer(Health())


@routes.get("/readyz", "checkReadiness", _YES, problems=["unavailable"])
async def check_readiness(monitor: Service[Monitor]) -> Response:
    """Whether the process can serve: writes and clocks work, and it is not stopping."""
    await monitor.check_ready()
    return answer(Health())


@routes.get("/metrics", "getMetrics", Answer(str, description="The figures."))
async def read_metrics(monitor: Service[Monitor]) -> Response:
    """Counters and timings, for Prometheus."""
    await monitor.update_figures()
    return Response(metrics_folder.render(), media_type=CONTENT_TYPE_PLAIN_0_0_4)
