"""Which routes are called directly. `test_application.py` shows that both ways answer alike."""

from typing import Annotated

import pytest
from fastapi import BackgroundTasks, Cookie, Depends, Path, Query, Request, Response
from fastapi.routing import APIRoute

from app.http.fast_path import is_plain
from app.server.spec.operations import OPERATIONS


async def plain(request: Request): ...
async def with_a_query(request: Request, limit: int = 5): ...
async def nested(inner: Annotated[None, Depends(plain)]): ...
def blocking(request: Request): ...
async def with_clean_up(request: Request):
    yield


def route_taking(annotation, default=..., **more):
    async def endpoint(id): ...

    endpoint.__annotations__ = {"id": annotation}
    endpoint.__defaults__ = None if default is ... else (default,)
    return APIRoute(more.pop("path", "/"), endpoint, **more)


def test_what_our_routes_take_is_plain():
    left_to_fastapi = {each.route.operation_id for each in OPERATIONS if not is_plain(each.route)}
    take_a_header = {"createGame", "findMatch", "setOrders", "createTournament", "adjustPoints"}
    assert left_to_fastapi == take_a_header
    assert is_plain(route_taking(Annotated[None, Depends(plain)]))


@pytest.mark.parametrize(
    "route",
    [
        *(
            route_taking(Annotated[None, Depends(dependency)])
            for dependency in (with_a_query, nested, blocking, with_clean_up)
        ),
        route_taking(Request, dependencies=[Depends(plain)]),
        route_taking(int, path="/{id}"),
        route_taking(Annotated[str, Path(max_length=3)], path="/{id}"),
        route_taking(int),
        route_taking(int, Query(5)),
        route_taking(Annotated[str, Cookie()], ""),
        route_taking(Response),
        route_taking(BackgroundTasks),
    ],
)
def test_anything_else_is_left_to_fastapi(route):
    assert not is_plain(route)
