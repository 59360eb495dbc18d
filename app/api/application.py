"""The ASGI application."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import FastAPI, Response
from fastapi_offline import FastAPIOffline
from starlette.middleware.cors import CORSMiddleware

from app.api.answers import answer
from app.api.edge import Edge
from app.api.errors import handle_errors
from app.api.pages import serve_pages
from app.api.routes import ROUTERS
from app.api.sockets import Sockets
from app.api.spec.asyncapi import asyncapi_document
from app.api.spec.openapi import openapi_document
from app.replica import Replica


def application(replica: Replica) -> Sockets:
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
    )
    api.state.replica = replica
    api.openapi = openapi_document  # type: ignore[method-assign]
    handle_errors(api)
    for router in ROUTERS:
        api.include_router(router)

    @api.get("/asyncapi.json")
    async def describe_the_socket() -> Response:
        return answer(asyncapi_document())

    serve_pages(api, web_client=replica.settings.web_client)

    # No cookie is ever used, so a page on another origin can do only what its own token allows.
    open_to_pages = CORSMiddleware(
        Edge(api),
        allow_origins=replica.settings.cors_origins,
        allow_methods=["GET", "HEAD", "POST", "PATCH", "DELETE"],
        allow_headers=["*"],
        expose_headers=["ETag", "Location", "Retry-After", "X-Request-Id"],
        max_age=7200,
    )
    return Sockets(open_to_pages, replica)
