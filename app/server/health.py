"""What operators' tools ask."""

from dataclasses import dataclass
from hmac import compare_digest
from typing import Annotated, Literal

from fastapi import Depends, Request, Response
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from app.db.database import Database, Unavailable
from app.games.background.timekeeper import Timekeeper
from app.http.responses import answer
from app.http.routing import Answer, Routes, Service, service_of
from app.players.auth import bearer_token
from app.runtime import metrics, metrics_folder
from boardroom import __version__
from boardroom.wire.problems import Refusal

routes = Routes("operations", "For load balancers and monitoring.")


@dataclass(frozen=True, slots=True)
class Health:
    """All is well."""

    status: Literal["ok"] = "ok"


class Monitor:
    """What this process says of itself."""

    def __init__(self, database: Database, timekeeper: Timekeeper, token: str | None) -> None:
        """`token` opens `/metrics`."""
        self._database, self._timekeeper, self._token = database, timekeeper, token
        self.is_stopping = False

    async def check_ready(self) -> None:
        if self.is_stopping:
            raise Unavailable("this server is stopping")
        await self._database.ping()
        if not self._can_write():
            raise Unavailable("the database is not taking writes; the server's log says why")

    def check_token(self, request: Request) -> None:
        if not self._token:
            raise Refusal("not_found", "there are no metrics without BOARDROOM_METRICS_TOKEN")
        if not compare_digest((bearer_token(request) or "").encode(), self._token.encode()):
            raise Refusal("unauthenticated", "send BOARDROOM_METRICS_TOKEN as a bearer token")

    async def update_figures(self) -> None:
        metrics_folder.restore()
        metrics.build.labels(__version__).set(1)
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


async def metrics_token_required(request: Request) -> Monitor:
    monitor = service_of(request, Monitor)
    monitor.check_token(request)
    return monitor


@routes.get(
    "/metrics", "getMetrics", Answer(str, description="The figures."), problems=["not_found"]
)
async def read_metrics(monitor: Annotated[Monitor, Depends(metrics_token_required)]) -> Response:
    """Counters and timings, for Prometheus. It is 404 unless the operator has set a token."""
    await monitor.update_figures()
    headers = {"Cache-Control": "no-store"}
    return Response(metrics_folder.render(), 200, headers, CONTENT_TYPE_PLAIN_0_0_4)
