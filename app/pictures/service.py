"""Drawing pictures off the event loop, one at a time, and keeping the latest."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from cachetools import LRUCache

from app.games.output.update import Update
from app.http.responses import etag_of
from app.pictures.layout import lay_out
from app.pictures.render import as_png, as_svg
from app.pictures.shapes import Drawing
from app.runtime.admission import Admission, add_cost, release_slot, request_slot
from boardroom.wire.games import Game

_KEPT_BYTES = 8 * 2**20


@dataclass(frozen=True)
class Format:
    media_type: str
    write: Callable[[Drawing], bytes]
    cost: int
    """What drawing one counts against its caller's rate of reading, besides its size."""


SVG = Format("image/svg+xml", as_svg, 16 * 1024)
PNG = Format("image/png", as_png, 64 * 1024)


class Picture(NamedTuple):
    body: bytes
    etag: str


class Pictures:
    def __init__(self, admission: Admission) -> None:
        self._admission = admission
        self._kept = LRUCache[tuple[str, Format], Picture](_KEPT_BYTES, lambda kept: len(kept.body))

    async def of(self, update: Update, format: Format) -> Picture:
        """The game as a spectator sees it, whoever asks: a picture is made to be passed on."""
        key = (etag_of(update.game_json(None)), format)
        if picture := self._kept.get(key):
            return picture
        release_slot()
        request = request_slot.get()
        async with self._admission.slot("pictures", request.caller if request else ""):
            # A link in a chat is opened by many at once. The first of them draws it for all.
            if (picture := self._kept.get(key)) is None:
                add_cost(format.cost)
                game = update.shown_to(None)
                picture = self._kept[key] = await asyncio.to_thread(_draw, game, format)
        return picture


def _draw(game: Game, format: Format) -> Picture:
    body = format.write(lay_out(game))
    return Picture(body, etag_of(body))
