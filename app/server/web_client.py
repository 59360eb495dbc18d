"""What a browser gets at `/`: the web client, or the way to the API's docs."""

from collections.abc import Awaitable, Callable, Iterator
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import PurePosixPath

from fastapi import FastAPI, Request, Response
from fastapi.responses import RedirectResponse

from app.http.responses import etag_of

# Not `mimetypes`: on Windows it asks the registry, which may call a script plain text.
_MEDIA_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}

# index.html has a policy of its own, which holds wherever it is hosted. Browsers apply both, so
# this one adds what a page cannot say of itself, and keeps this copy to this server.
_POLICY = (
    "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'"
)

# Otherwise a link with `?server=` could have this site's log-in form post to another.
_ANY_SERVER = b'<meta name="boardroom-server" content="" />'
_THIS_SERVER = b'<meta name="boardroom-server" content="." />'


def serve_pages(api: FastAPI, *, web_client: bool) -> None:
    """Call this last. Routes are tried in order, so the API's then pay nothing for these."""
    if not web_client:
        api.add_route("/", _to_the_docs)
        return
    for path, file in _files_in(files("app.web")):
        if media_type := _MEDIA_TYPES.get(path.suffix):
            address = "/" if path.name == "index.html" else str(path)
            body = file.read_bytes().replace(_ANY_SERVER, _THIS_SERVER)
            api.add_route(address, _sender(body, media_type))


async def _to_the_docs(_: Request) -> Response:
    return RedirectResponse("docs")  # Relative, so that it holds under a proxy's path prefix.


def _files_in(folder: Traversable, at: str = "/") -> Iterator[tuple[PurePosixPath, Traversable]]:
    for entry in folder.iterdir():
        if entry.is_dir():
            yield from _files_in(entry, f"{at}{entry.name}/")
        else:
            yield PurePosixPath(at, entry.name), entry


def _sender(body: bytes, media_type: str) -> Callable[[Request], Awaitable[Response]]:
    etag = etag_of(body)
    # Browsers check every file on every load, so an upgrade never mixes old modules with new.
    headers = {"ETag": etag, "Cache-Control": "no-cache", "Content-Security-Policy": _POLICY}

    async def send(request: Request) -> Response:
        if etag in request.headers.get("if-none-match", ""):
            return Response(status_code=304, headers=headers)
        return Response(body, headers=headers, media_type=media_type)

    return send
