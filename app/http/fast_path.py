"""Calling a route directly when the request leaves FastAPI nothing to check.

Without a query, each parameter of most routes is a part of the path, a default, or comes from a
dependency that takes only the request. Any route that needs more is left to FastAPI, so a route
behaves the same on either way. `docs/performance.md` has the gain.
"""

import inspect
from collections.abc import Iterable

from fastapi import FastAPI, Request, Response, params
from fastapi.dependencies.models import Dependant
from fastapi.routing import APIRoute
from starlette.types import Receive, Scope, Send

from app.http.error_handlers import internal_error
from app.http.responses import refused
from app.http.routing import Operation
from boardroom.wire.problems import Refusal


class FastPath:
    """Any other request goes on to `api`, which has the same routes."""

    def __init__(self, api: FastAPI, operations: Iterable[Operation]) -> None:
        self._api = api
        self._routes: dict[str, list[tuple[APIRoute, bool]]] = {}
        for each in operations:
            self._routes.setdefault(each.method, []).append((each.route, is_plain(each.route)))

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
        for route, plain in self._routes.get(scope["method"], ()):
            if found := route.path_regex.match(scope["path"]):
                if not plain:
                    return None
                scope.update(app=self._api, route=route, path_params=found.groupdict())
                return route
        return None


def is_plain(route: APIRoute) -> bool:
    """Whether `_call` gives the route just what FastAPI would. Whatever it does not know is not."""
    takes, declared = route.dependant, inspect.signature(route.endpoint).parameters
    calls = [each.call for each in takes.dependencies]
    known = {
        takes.request_param_name,
        *(each.name for each in takes.path_params if declared[each.name].annotation is str),
        *(each.name for each in takes.query_params if _has_plain_default(declared[each.name])),
        *(each.name for each in takes.dependencies),
    }
    return (
        inspect.iscoroutinefunction(route.endpoint)
        and declared.keys() <= known
        and all(map(_takes_only_the_request, takes.dependencies))
        and len(set(calls)) == len(calls)  # FastAPI would call a repeated one only once.
    )


def _has_plain_default(parameter: inspect.Parameter) -> bool:
    return parameter.default is not parameter.empty and not isinstance(
        parameter.default, params.Param
    )


def _takes_only_the_request(dependency: Dependant) -> bool:
    call = dependency.call
    assert call
    return (
        dependency.name is not None
        and any(map(inspect.iscoroutinefunction, (call, type(call).__call__)))
        and list(inspect.signature(call).parameters) == [dependency.request_param_name]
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
