"""What operators' tools ask."""

from dataclasses import dataclass
from typing import Literal

from fastapi import Response
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from app.db.database import Database
from app.http.responses import answer
from app.http.routing import Answer, Routes, Service
from app.runtime import metrics

routes = Routes("operations", "For load balancers and monitoring.")


@dataclass(frozen=True, slots=True)
class Health:
    """All is well."""

    status: Literal["ok"] = "ok"


_YES = Answer(Health, Health, description="Yes.")


@routes.get("/healthz", "checkHealth", _YES)
async def check_health() -> Response:
    """Whether the process lives. It never asks the database."""
    return answer(Health())


@routes.get("/readyz", "checkReadiness", _YES, problems=["unavailable"])
async def check_readiness(database: Service[Database]) -> Response:
    """Whether the process can serve: the database answers."""
    await database.ping()
    return answer(Health())


@routes.get("/metrics", "getMetrics", Answer(str, description="The figures."))
async def read_metrics() -> Response:
    """Counters and timings, for Prometheus."""
    return Response(metrics.render(), media_type=CONTENT_TYPE_PLAIN_0_0_4)
