"""Building responses. JSON arrives here already encoded, or as dataclasses; none is validated."""

import gzip
import re
from collections.abc import AsyncIterator, Callable, Mapping
from functools import cache
from hashlib import blake2b

from fastapi import Request, Response
from fastapi.responses import StreamingResponse

from app.runtime import admission, metrics
from app.runtime.limits import FREE_BYTES
from boardroom.wire.problems import Problem
from engine import to_json

_PREFIX = re.compile(r"(/[\w.~-]+)+", re.ASCII)
_PERSONAL = {"Cache-Control": "private, no-cache", "Vary": "Authorization"}
_BARE_REFUSAL = (
    b"HTTP/1.1 %d %b\r\ncontent-type: application/problem+json\r\ncache-control: no-store\r\n"
    b"x-content-type-options: nosniff\r\n%bcontent-length: %d\r\n\r\n%b"
)
LARGE_BYTES = 4096

_GZIP_LEVEL = 3
_LARGE = {**_PERSONAL, "Vary": "Authorization, Accept-Encoding"}
_TAKES_GZIP = re.compile(
    r"(?:^|,)\s*(?:gzip|\*)\s*(?:;\s*q=(?!0\.?0*\s*(?:,|$))[\d.]+\s*)?(?:,|$)", re.I
)
_pack_once = cache(gzip.compress)


def answer(value: object, status: int = 200, headers: Mapping[str, str] = _PERSONAL) -> Response:
    body = value if isinstance(value, bytes) else to_json(value)
    return Response(body, status, headers, "application/json")


def created(request: Request, value: object, path: str) -> Response:
    """A proxy that serves the API under a path prefix names that in `X-Forwarded-Prefix`."""
    prefix = request.headers.get("x-forwarded-prefix", "").rstrip("/")
    location = prefix + path if _PREFIX.fullmatch(prefix) else path
    return answer(value, 201, {**_PERSONAL, "Location": location})


def secret(value: object, status: int) -> Response:
    """An answer with a token in it, which nothing may keep."""
    return answer(value, status, {"Cache-Control": "no-store"})


def etag_of(body: bytes) -> str:
    return f'"{blake2b(body, digest_size=16).hexdigest()}"'


def is_unchanged(request: Request, etag: str) -> bool:
    sent = ",".join(request.headers.getlist("if-none-match"))
    # A proxy that compresses an answer makes its tag weak.
    return not {etag, "*"}.isdisjoint(tag.strip().removeprefix("W/") for tag in sent.split(","))


def tagged(request: Request, etag: str, body: Callable[[], bytes]) -> Response:
    """The body with its `ETag`, or 304 if the caller has that already."""
    headers = {"ETag": etag, **_PERSONAL}
    if is_unchanged(request, etag):
        return Response(status_code=304, headers=headers)
    return answer(body(), headers=headers)


def refused(problem: Problem, headers: Mapping[str, str] | None = None) -> Response:
    metrics.refusals.labels(problem.code).inc()
    extra = {"Cache-Control": "no-store", **(headers or {})}
    if problem.retry_after is not None:
        extra["Retry-After"] = str(problem.retry_after)
    if problem.status == 401:
        extra["WWW-Authenticate"] = "Bearer"
    return Response(to_json(problem), problem.status, extra, "application/problem+json")


def refused_as_bytes(problem: Problem, headers: bytes) -> bytes:
    """The whole HTTP answer, to a request that was never parsed. Each header ends its own line."""
    metrics.refusals.labels(problem.code).inc()
    if problem.retry_after is not None:
        headers += b"retry-after: %d\r\n" % problem.retry_after
    body = to_json(problem)
    return _BARE_REFUSAL % (problem.status, problem.title.encode(), headers, len(body), body)


def download(parts: AsyncIterator[bytes], filename: str) -> Response:
    """JSON that is too long to hold in memory. A failure half-way cuts the connection."""
    headers = {
        "Cache-Control": "no-store",
        "Content-Disposition": f'attachment; filename="{filename}"',
    }
    return StreamingResponse(parts, headers=headers, media_type="application/json")


def large_answer(request: Request, value: object, *, never_changes: bool = False) -> Response:
    """For lists and histories. A Game is never compressed: it is small, and holds its invite."""
    body = value if isinstance(value, bytes) else to_json(value)
    if len(body) < LARGE_BYTES or not _TAKES_GZIP.search(
        request.headers.get("accept-encoding", "")
    ):
        return answer(body, headers=_LARGE)
    packed = _pack_once(body) if never_changes else gzip.compress(body, _GZIP_LEVEL)
    admission.add_cost(max(0, len(body) - max(len(packed), FREE_BYTES)))  # It cost no less to make.
    return answer(packed, headers={**_LARGE, "Content-Encoding": "gzip"})
