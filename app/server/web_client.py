"""What a browser gets at `/`: the web client, or the way to the API's docs."""

import mimetypes
import os
from importlib.resources import files
from pathlib import Path
from typing import Any

from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from fastapi.staticfiles import StaticFiles

from app.http.responses import etag_of, is_unchanged

_MEDIA_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


# index.html has a policy of its own, which holds wherever it is hosted. Browsers apply both, so
# this one adds what a page cannot say of itself, and keeps this copy to this server.
_POLICY = (
    "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'"
)

# Otherwise a link with `?server=` could have this site's log-in form post to another.
_ANY_SERVER = b'<meta name="boardroom-server" content="" />'
_THIS_SERVER = b'<meta name="boardroom-server" content="." />'

# Browsers check every file on every load, so an upgrade never mixes old modules with new.
_HEADERS = {"Cache-Control": "no-cache", "Content-Security-Policy": _POLICY}


def serve_web_client(api: FastAPI, *, enabled: bool) -> None:
    """Call this last. Routes are tried in order, so the API's then pay nothing for these."""
    if not enabled:
        api.add_route("/", _to_the_docs)
        return
    folder = Path(str(files("app.web")))
    page = (folder / "index.html").read_bytes().replace(_ANY_SERVER, _THIS_SERVER)
    headers = _HEADERS | {"ETag": etag_of(page)}

    async def index(request: Request) -> Response:
        if is_unchanged(request, headers["ETag"]):
            return Response(status_code=304, headers=headers)
        return HTMLResponse(page, headers=headers)

    api.add_route("/", index)
    for suffix, media_type in _MEDIA_TYPES.items():
        mimetypes.add_type(media_type, suffix)  # Windows's registry may call a script plain text.
    assets: Any = _Assets(directory=folder)
    for path in ("/js/{file:path}", "/css/{file:path}", "/icon.svg"):
        api.add_route(path, assets, methods=["GET"])


async def _to_the_docs(_: Request) -> Response:
    return RedirectResponse("docs")  # Relative, so that it holds under a proxy's path prefix.


class _Assets(StaticFiles):
    def file_response(
        self, full_path: str | os.PathLike[str], *more: Any, **named: Any
    ) -> Response:
        # `/js/..%2Findex.html` must not give the copy of the page that talks to any server.
        if Path(full_path).suffix not in _MEDIA_TYPES:
            raise HTTPException(404)
        response = super().file_response(full_path, *more, **named)
        response.headers.update(_HEADERS)
        return response
