"""What a browser gets at `/`: the web client, or the way to the API's docs."""

from importlib.resources import files
from pathlib import Path

from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.responses import RedirectResponse

from app.http.responses import etag_of, is_unchanged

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
    api.add_route("/", _File(page, "text/html").serve)
    api.add_route("/icon.svg", _File((folder / "icon.svg").read_bytes(), "image/svg+xml").serve)
    for name, media_type in (("js", "text/javascript"), ("css", "text/css")):
        api.add_route(f"/{name}/{{file:path}}", _Folder(folder / name, media_type).serve)


async def _to_the_docs(_: Request) -> Response:
    return RedirectResponse("docs")  # Relative, so that it holds under a proxy's path prefix.


class _File:
    """It is read at the start, so that a server gives the client of its own version even while
    a newer one is being installed. Its tag comes from its content, so all replicas agree on it."""

    def __init__(self, content: bytes, media_type: str) -> None:
        self._content, self._media_type = content, media_type
        self._headers = _HEADERS | {"ETag": etag_of(content)}

    async def serve(self, request: Request) -> Response:
        if is_unchanged(request, self._headers["ETag"]):
            return Response(status_code=304, headers=self._headers)
        return Response(self._content, headers=self._headers, media_type=self._media_type)


class _Folder:
    """Serves the files whose suffix is the folder's name."""

    def __init__(self, folder: Path, media_type: str) -> None:
        self._files = {
            path.relative_to(folder).as_posix(): _File(path.read_bytes(), media_type)
            for path in folder.rglob(f"*.{folder.name}")
        }

    async def serve(self, request: Request) -> Response:
        if (file := self._files.get(request.path_params["file"])) is None:
            raise HTTPException(404)
        return await file.serve(request)
