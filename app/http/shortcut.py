"""Calling a route directly when the request leaves FastAPI nothing to check.

Without a query, every parameter is a part of the path, a default, or comes from one of our own
dependencies, which take only the request. `docs/performance.md` has the gain.
"""

from collections.abc import Iterable

from fastapi import FastAPI, Request, Response
from fastapi.routing import APIRoute
from starlette.types import Receive, Scope, Send

from app.http.error_handlers import internal_error
from app.http.responses import refused
from app.http.routing import Operation
from boardroom.wire.problems import Refusal


class Shortcut:
    """Anything else goes on to `api`, which has the same routes."""

    def __init__(self, api: FastAPI, operations: Iterable[Operation]) -> None:
        self._api = api
        self._routes: dict[str, list[APIRoute]] = {}
        for operation in operations:
            self._routes.setdefault(operation.method, []).append(operation.route)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if (route := self._route_for(scope)) is None:
            return await self._api(scope, receive, send)
        try:
            response = await _call(route, Request(scope, receive))
        except Refusal as refusal:
            response = refused(refusal.problem)
        except Exception:
            await refused(internal_error().problem)(scope, receive, send)
            raise
        return await response(scope, receive, send)

    def _route_for(self, scope: Scope) -> APIRoute | None:
        if scope["type"] != "http" or scope["query_string"]:
            return None
        if any(name == b"transfer-encoding" for name, _ in scope["headers"]):
            return None  # Its length is not declared, so Starlette must bound it.
        for route in self._routes.get(scope["method"], ()):
            if found := route.path_regex.match(scope["path"]):
                if not _is_plain(route):
                    return None
                scope.update(app=self._api, route=route, path_params=found.groupdict())
                return route
        return None


def _is_plain(route: APIRoute) -> bool:
    takes = route.dependant
    return not takes.header_params and all(
        each.field_info.annotation is str for each in takes.path_params
    )


async def _call(route: APIRoute, request: Request) -> Response:
    """Query parameters are left out, and so get the function's own defaults."""
    takes, values = route.dependant, dict(request.path_params)
    if takes.request_param_name:
        values[takes.request_param_name] = request
    for dependency in takes.dependencies:
        assert dependency.name
        assert dependency.call
        values[dependency.name] = await dependency.call(request)
    response: Response = await route.endpoint(**values)
    return response
