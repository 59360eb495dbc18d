"""What every HTTP request passes through: an id, a size check, a log line and a measurement."""

import logging
import re
import secrets
import time

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.http.error_handlers import no_such_route, too_large
from app.http.responses import refused
from app.runtime import logs, metrics
from app.runtime.limits import MAX_BODY_BYTES
from boardroom.wire.problems import Refusal

log = logging.getLogger(__name__)

_GIVEN_ID = re.compile(r"(?!br_)[\w.-]{1,64}", re.ASCII)  # anything that is not a token
_ROUTINE = ("checkHealth", "checkReadiness", "getMetrics")


class RequestMiddleware:
    def __init__(self, app: ASGIApp, game_id: re.Pattern[str]) -> None:
        """A path's game is logged only if it has the form of a game's id."""
        self._app, self._game_id = app, game_id

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        headers, began, status = Headers(scope=scope), time.perf_counter(), 0
        request_id = start_request(headers)
        method = scope["method"]
        scope["query_string"] = _without_blanks(scope["query_string"])
        if method == "HEAD":  # The server drops the body, going by its own copy of the scope.
            scope = {**scope, "method": "GET"}

        async def labelled(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                message["headers"] = [
                    *message["headers"],
                    (b"x-request-id", request_id.encode()),
                    (b"x-content-type-options", b"nosniff"),
                ]
            await send(message)

        try:
            refusal = _refusal_of(scope["path"], headers)
            app = refused(refusal.problem) if refusal else self._app
            await app(scope, receive, labelled)
        except Exception:
            log.exception("request failed")
        finally:
            _record(scope, method, status, time.perf_counter() - began, self._game_id)


def _refusal_of(path: str, headers: Headers) -> Refusal | None:
    # Starlette would run a route that reads no body, and only then refuse the request.
    if int(headers.get("content-length", 0)) > MAX_BODY_BYTES:
        return too_large()
    # It would also take `/path%0A` for `/path`, and so get round a proxy's rule for that path.
    return no_such_route() if path.endswith("\n") else None


def _without_blanks(query: bytes) -> bytes:
    """A form sends `status=` for a field that was left empty. That is the same as none."""
    return b"&".join(pair for pair in query.split(b"&") if pair.partition(b"=")[2])


def start_request(headers: Headers) -> str:
    """Give this task's log lines an id: a proxy's `X-Request-Id`, or a new one."""
    given = headers.get("x-request-id", "")
    request_id = given if _GIVEN_ID.fullmatch(given) else secrets.token_hex(8)
    logs.request_id.set(request_id)
    return request_id


def _record(
    scope: Scope, method: str, status: int, seconds: float, game_id: re.Pattern[str]
) -> None:
    """The route is logged rather than the URL, which may hold an invite or a misplaced token."""
    route = scope.get("route")
    operation = getattr(route, "operation_id", None) or "other"
    metrics.requests.labels(operation).observe(seconds)
    level = logging.DEBUG if operation in _ROUTINE and status == 200 else logging.INFO
    if log.isEnabledFor(level):
        game = scope.get("path_params", {}).get("game_id", "")
        facts = {
            "method": method[:10],
            "route": getattr(route, "path", None),
            "game": game if game_id.fullmatch(game) else None,
            "status": status,
            "ms": round(1000 * seconds, 1),
        }
        log.log(level, "request", extra={"facts": facts})
