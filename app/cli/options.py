"""Options that several of the server's commands take."""

import re
from typing import Annotated

import typer

from boardroom.errors import CannotRun

DatabaseUrl = Annotated[
    str | None,
    typer.Option(
        metavar="URL",
        help="postgresql://... or sqlite:///PATH. Also BOARDROOM_DATABASE_URL or DATABASE_URL.",
        show_default="./boardroom.db",
    ),
]
Limit = Annotated[int, typer.Option(min=1, help="The most to list.")]

_UNITS = {"s|secs?|seconds?": 1, "mins?|minutes?": 60, "h|hours?": 3600, "d|days?": 86400}
_UNITS |= {"w|weeks?": 7 * 86400, "y|years?": 365 * 86400}


def seconds_in(time: str, option: str) -> float:
    """A bare `m` is refused: it could be minutes or months."""
    for names, seconds in _UNITS.items():
        if given := re.fullmatch(rf"(\d{{1,6}}(?:\.\d+)?)\s*(?:{names})", time.strip(), re.I):
            return float(given[1]) * seconds
    raise CannotRun(f"{option} takes a number and a unit: s, min, h, d, w or y, as in 90d")
