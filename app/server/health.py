"""What operators' tools ask."""

from dataclasses import dataclass
from typing import Literal

from fastapi import APIRouter, Response
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from app.http.responses import answer
from app.http.routing import schema_ref
from app.players.auth import Server
from app.runtime import metrics

router = APIRouter(tags=["operations"])


@dataclass(frozen=True, slots=True)
class Health:
    """All is well."""

    status: Literal["ok"] = "ok"


_OK = {"description": "Yes.", "content": {"application/json": {"schema": schema_ref("Health")}}}
_TEXT = {"description": "The figures.", "content": {"text/plain": {"schema": {"type": "string"}}}}


@router.get("/healthz", operation_id="checkHealth", responses={200: _OK})
async def check_health() -> Response:
    """Whether the process lives. It never asks the database."""
    return answer(Health())


@router.get(
    "/readyz",
    operation_id="checkReadiness",
    responses={200: _OK},
    openapi_extra={"x-problems": ["unavailable"]},
)
async def check_readiness(server: Server) -> Response:
    """Whether the process can serve: the database answers."""
    await server.database.ping()
    return answer(Health())


@router.get("/metrics", operation_id="getMetrics", responses={200: _TEXT}, response_class=Response)
async def read_metrics() -> Response:
    """Counters and timings, for Prometheus."""
    return Response(metrics.render(), media_type=CONTENT_TYPE_PLAIN_0_0_4)
