"""Pictures of a game."""

from typing import Annotated

from fastapi import Query, Request, Response

from app.games.history import History
from app.games.routes.parameters import Invite
from app.http.responses import is_unchanged
from app.http.routing import Answer, Routes, Service
from app.pictures.service import PNG, SVG, Format, Picture, Pictures
from app.players.auth import Viewer
from boardroom.wire.games import MAX_COUNT

routes = Routes("pictures", "A game as an image, to post in a chat.", "/v1/games/{game_id}")

At = Annotated[
    int | None,
    Query(ge=0, le=MAX_COUNT, description="Draw the game as it stood when it awaited this move."),
]

# For those who ask for it. openapi-python-client drops an answer that can only be an image.
_DOWNLOAD = "application/octet-stream"
_HEADERS = {
    "Cache-Control": "private, no-cache",
    "Vary": "Authorization, Accept",
    # A browser treats an SVG that is opened by itself as a page of this site.
    "Content-Security-Policy": "default-src 'none'; sandbox",
}


def _image(format: Format) -> Answer:
    kinds = (format.media_type, _DOWNLOAD)
    return Answer(bytes, headers=("ETag",), description="The picture.", media_types=kinds)


@routes.get("/board.svg", "getBoardSvg", _image(SVG), problems=["game_not_found"])
async def draw_the_board_with_text(
    game_id: str,
    request: Request,
    history: Service[History],
    pictures: Service[Pictures],
    viewer: Viewer,
    invite: Invite = None,
    at: At = None,
) -> Response:
    """The board, prices and players as SVG. It shows what a spectator sees, whoever asks."""
    update = await history.game(game_id, viewer, invite, at)
    return _answer(request, await pictures.of(update, SVG), SVG)


@routes.get("/board.png", "getBoardPng", _image(PNG), problems=["game_not_found"])
async def draw_the_board_in_pixels(
    game_id: str,
    request: Request,
    history: Service[History],
    pictures: Service[Pictures],
    viewer: Viewer,
    invite: Invite = None,
    at: At = None,
) -> Response:
    """The same picture as PNG, for the chats that do not show SVG."""
    update = await history.game(game_id, viewer, invite, at)
    return _answer(request, await pictures.of(update, PNG), PNG)


def _answer(request: Request, picture: Picture, format: Format) -> Response:
    headers = {"ETag": picture.etag, **_HEADERS}
    if is_unchanged(request, picture.etag):
        return Response(status_code=304, headers=headers)
    kind = _DOWNLOAD if request.headers.get("accept") == _DOWNLOAD else format.media_type
    return Response(picture.body, headers=headers, media_type=kind)
