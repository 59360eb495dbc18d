"""The specs, and the page that shows them. Links are relative, so they hold under a path prefix."""

from collections.abc import Callable
from functools import cache

from fastapi import FastAPI, Request, Response
from fastapi.openapi.docs import get_swagger_ui_html

from app.http.responses import large_answer
from app.server.spec.asyncapi import asyncapi_document
from app.server.spec.openapi import openapi_document
from engine import to_json

STATIC_URL = "/docs/static"


def serve_api_docs(api: FastAPI) -> None:
    # Routes are tried in order, so put this before FastAPI's own, which encodes every time.
    api.add_route("/openapi.json", _openapi)
    api.router.routes.insert(0, api.router.routes.pop())
    api.add_route("/asyncapi.json", _asyncapi)
    api.add_route("/docs", _page)


async def _openapi(request: Request) -> Response:
    return large_answer(request, _encoded(openapi_document), never_changes=True)


async def _asyncapi(request: Request) -> Response:
    return large_answer(request, _encoded(asyncapi_document), never_changes=True)


@cache
def _encoded(document: Callable[[], object]) -> bytes:
    return to_json(document())


async def _page(_: Request) -> Response:
    return get_swagger_ui_html(
        openapi_url="openapi.json",
        title="Boardroom - Swagger UI",
        swagger_js_url=f".{STATIC_URL}/swagger-ui-bundle.js",
        swagger_css_url=f".{STATIC_URL}/swagger-ui.css",
        swagger_favicon_url=f".{STATIC_URL}/favicon.png",
        swagger_ui_parameters={"validatorUrl": None},
    )
