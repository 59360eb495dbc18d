"""The ASGI application."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import FastAPI, Response
from fastapi_offline import FastAPIOffline
from starlette.middleware.cors import CORSMiddleware

from app.games.game import GAME_ID
from app.http.error_handlers import handle_errors
from app.http.middleware import RequestMiddleware
from app.http.responses import answer
from app.runtime.limits import MAX_BODY_BYTES
from app.server.features import ROUTES
from app.server.replica import Replica
from app.server.spec.asyncapi import asyncapi_document
from app.server.spec.openapi import openapi_document
from app.server.web_client import serve_web_client
from app.socket.handshake import SocketEndpoint


def application(replica: Replica) -> SocketEndpoint:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        await replica.start()
        yield
        await replica.stop()

    api = FastAPIOffline(
        title="Boardroom",
        lifespan=lifespan,
        redoc_url=None,
        static_url="/docs/static",
        swagger_ui_parameters={"validatorUrl": None},
        redirect_slashes=False,
        max_body_size=MAX_BODY_BYTES,
    )
    api.state.services = {type(service): service for service in replica.services}
    api.openapi = openapi_document  # type: ignore[method-assign]
    handle_errors(api)
    for routes in ROUTES:
        api.include_router(routes.router)

    @api.get("/asyncapi.json")
    async def describe_the_socket() -> Response:
        return answer(asyncapi_document())

    serve_web_client(api, enabled=replica.settings.web_client)

    # No cookie is ever used, so a page on another origin can do only what its own token allows.
    open_to_pages = CORSMiddleware(
        RequestMiddleware(api, GAME_ID),
        allow_origins=replica.settings.cors_origins,
        allow_methods=["GET", "HEAD", "POST", "PATCH", "DELETE"],
        allow_headers=["*"],
        expose_headers=["ETag", "Location", "Retry-After", "X-Request-Id"],
        max_age=7200,
    )
    return SocketEndpoint(open_to_pages, replica.socket_services)
