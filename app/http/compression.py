"""Compressing large answers, for clients that ask."""

import gzip
import re
from functools import cache

from fastapi import Request, Response

from app.http.responses import answer
from app.runtime import admission
from app.runtime.limits import FREE_BYTES
from engine import to_json

LARGE_BYTES = 4096

_LEVEL = 3
_HEADERS = {"Cache-Control": "private, no-cache", "Vary": "Authorization, Accept-Encoding"}
_TAKES_GZIP = re.compile(
    r"(?:^|,)\s*(?:gzip|\*)\s*(?:;\s*q=(?!0\.?0*\s*(?:,|$))[\d.]+\s*)?(?:,|$)", re.I
)
_pack_once = cache(gzip.compress)


def large_answer(request: Request, value: object, *, never_changes: bool = False) -> Response:
    """For lists and histories. A Game is never compressed: it is small, and holds its invite."""
    body = value if isinstance(value, bytes) else to_json(value)
    if len(body) < LARGE_BYTES or not _TAKES_GZIP.search(
        request.headers.get("accept-encoding", "")
    ):
        return answer(body, headers=_HEADERS)
    packed = _pack_once(body) if never_changes else gzip.compress(body, _LEVEL)
    admission.add_cost(max(0, len(body) - max(len(packed), FREE_BYTES)))  # It cost no less to make.
    return answer(packed, headers={**_HEADERS, "Content-Encoding": "gzip"})
