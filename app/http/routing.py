"""Declaring a route once. The router and the OpenAPI file are both made from the declaration."""

from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any, TypeAlias, TypeVar

from fastapi import APIRouter, Depends, Request, Response
from fastapi.routing import APIRoute

T = TypeVar("T")
Endpoint: TypeAlias = Callable[..., Awaitable[Response]]


@dataclass(frozen=True)
class Answer:
    """What a route gives when it succeeds."""

    shape: Any
    """A wire type, `str` for plain text, `bytes` for a file, or None for no body."""
    example: Callable[[], object] | None = None
    status: int = 200
    headers: tuple[str, ...] = ()
    description: str = "Done."
    media_types: tuple[str, ...] = ()
    """Those that a file may be sent as."""


NO_CONTENT = Answer(None, status=204)


@dataclass(frozen=True)
class Operation:
    """A route, and what its function's signature does not say about it."""

    method: str
    route: APIRoute
    answer: Answer
    problems: frozenset[str]
    """Its own codes, beyond those that follow from taking a token, a body or a parameter."""
    example: object
    """Of its body."""


class Routes:
    """The routes that the API's docs list under one tag."""

    def __init__(self, tag: str, description: str, prefix: str = "") -> None:
        self.tag, self.description = tag, description
        self.router = APIRouter(prefix=prefix, tags=[tag])
        self.operations: list[Operation] = []
        self.get, self.post = partial(self._add, "GET"), partial(self._add, "POST")
        self.put = partial(self._add, "PUT")
        self.patch, self.delete = partial(self._add, "PATCH"), partial(self._add, "DELETE")

    def _add(
        self,
        method: str,
        path: str,
        operation_id: str,
        answer: Answer,
        *,
        problems: Iterable[str] = (),
        example: object = None,
    ) -> Callable[[Endpoint], Endpoint]:
        def declare(endpoint: Endpoint) -> Endpoint:
            self.router.add_api_route(path, endpoint, methods=[method], operation_id=operation_id)
            route = self.router.routes[-1]
            assert isinstance(route, APIRoute)
            self.operations.append(Operation(method, route, answer, frozenset(problems), example))
            return endpoint

        return declare


def service_of(request: Request, kind: type[T]) -> T:
    service: T = request.app.state.services[kind]
    return service


if TYPE_CHECKING:
    Service: TypeAlias = Annotated[T, ...]
else:

    class Service:
        """A parameter `accounts: Service[Accounts]` gets this process's `Accounts`."""

        def __class_getitem__(cls, kind: type) -> Any:
            async def find(request: Request) -> object:
                return service_of(request, kind)

            return Annotated[kind, Depends(find)]
