"""Every failure as a problem document, including the framework's own."""

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from app.http.responses import refused
from boardroom.wire.problems import Refusal
from engine.internal import explain

_METHODS = ("GET", "POST", "PATCH", "DELETE")


def internal_error() -> Refusal:
    return Refusal("internal_error", "the server failed; its operator can find why in the log")


def handle_errors(app: FastAPI) -> None:
    @app.exception_handler(Refusal)
    async def refusal(_: Request, error: Refusal) -> Response:
        return refused(error.problem)

    @app.exception_handler(RequestValidationError)
    async def bad_parameter(_: Request, error: RequestValidationError) -> Response:
        fault = error.errors()[0]
        return refused(Refusal.of(explain(fault, list(fault["loc"][1:2]))).problem)

    @app.exception_handler(HTTPException)
    async def no_route(request: Request, error: HTTPException) -> Response:
        if error.status_code == 405:
            allowed = ", ".join(_methods_for(request) or ["GET"])
            wrong = Refusal("method_not_allowed", f"this route takes {allowed}")
            return refused(wrong.problem, {"Allow": allowed})
        return refused(Refusal("not_found", "there is no such route; see /docs").problem)

    @app.exception_handler(Exception)
    async def fault(_: Request, error: Exception) -> Response:
        """The framework raises it again afterwards, and the edge logs it."""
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
