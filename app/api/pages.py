"""What a browser gets at `/`."""

from fastapi import FastAPI, Response
from fastapi.responses import RedirectResponse


def serve_pages(api: FastAPI, *, web_client: bool) -> None:
    @api.get("/")
    async def front_door() -> Response:
        return RedirectResponse("docs")
