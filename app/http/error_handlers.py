"""Every failure as a problem document, including the framework's own."""

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from app.http.responses import refused
from app.runtime.limits import MAX_BODY_BYTES
from boardroom.wire.problems import Refusal
from engine.internal import explain

_METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE")


def internal_error() -> Refusal:
    return Refusal("internal_error", "the server failed; its operator can find why in the log")


def no_such_route() -> Refusal:
    return Refusal("not_found", "there is no such route; see /docs")


def too_large() -> Refusal:
    return Refusal("too_large", f"a body may have at most {MAX_BODY_BYTES:,} bytes")


def handle_errors(app: FastAPI) -> None:
    @app.exception_handler(Refusal)
    async def refusal(_: Request, error: Refusal) -> Response:
        return refused(error.problem)

    @app.exception_handler(RequestValidationError)
    async def bad_parameter(_: Request, error: RequestValidationError) -> Response:
        fault = error.errors()[0]
        return refused(Refusal.of(explain(fault, list(fault["loc"][1:2]))).problem)

    @app.exception_handler(413)
    async def body_too_large(_: Request, error: HTTPException) -> Response:
        return refused(too_large().problem)

    @app.exception_handler(405)
    async def wrong_method(request: Request, error: HTTPException) -> Response:
        allowed = ", ".join(_methods_for(request) or ["GET"])
        wrong = Refusal("method_not_allowed", f"this route takes {allowed}")
        return refused(wrong.problem, {"Allow": allowed})

    @app.exception_handler(HTTPException)
    async def no_route(_: Request, error: HTTPException) -> Response:
        return refused(no_such_route().problem)

    @app.exception_handler(Exception)
    async def fault(_: Request, error: Exception) -> Response:
        """The framework raises it again afterwards, and our middleware logs it."""
        return refused(internal_error().problem)


def _methods_for(request: Request) -> list[str]:
    """Starlette names only the methods of the first route that has the path."""
    return [
        method
        for method in _METHODS
        if any(
            route.matches({**request.scope, "method": method})[0].name == "FULL"
            for route in request.app.routes
        )
    ]
