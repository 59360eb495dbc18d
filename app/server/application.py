"""The ASGI application."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import FastAPI
from fastapi_offline import FastAPIOffline
from starlette.middleware.cors import CORSMiddleware

from app.db.database import Superseded
from app.games.game import GAME_ID
from app.http.error_handlers import handle_errors
from app.http.fast_path import FastPath
from app.http.middleware import RequestMiddleware
from app.runtime.limits import MAX_BODY_BYTES
from app.server.admission import AdmissionMiddleware
from app.server.api_docs import STATIC_URL, serve_api_docs
from app.server.replica import ROUTES, Replica
from app.server.spec.operations import OPERATIONS
from app.server.web_client import serve_web_client
from app.socket.handshake import PATH, SocketEndpoint, without_upgrade


def application(replica: Replica) -> SocketEndpoint:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        await replica.start()
        yield
        await replica.stop()

    api = FastAPIOffline(
        title="Boardroom",
        lifespan=lifespan,
        docs_url=None,
        redoc_url=None,
        static_url=STATIC_URL,
        redirect_slashes=False,
        max_body_size=MAX_BODY_BYTES,
    )
    api.state.services = {type(service): service for service in replica.services}
    handle_errors(api)
    for routes in ROUTES:
        api.include_router(routes.router)
    api.add_route(PATH, without_upgrade)
    serve_api_docs(api)
    serve_web_client(api, enabled=replica.settings.web_client)

    admitted = AdmissionMiddleware(
        FastPath(api, OPERATIONS),
        replica.admission,
        replica.tokens,
        replica.limits,
        replica.database,
    )
    # No cookie is ever used, so a page on another origin can do only what its own token allows.
    open_to_pages = CORSMiddleware(
        RequestMiddleware(admitted, GAME_ID),
        allow_origins=replica.settings.cors_origins,
        allow_methods=["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"],
        allow_headers=["*"],
        expose_headers=["ETag", "Location", "Retry-After", "X-Request-Id"],
        max_age=7200,
    )
    endpoint = SocketEndpoint(open_to_pages, replica.socket_services)

    def stand_down() -> None:
        replica.wind_down()
        endpoint.close_all(Superseded())

    replica.database.on_superseded = stand_down
    return endpoint
