"""Writing to a terminal, where other people's text must stay text."""

import sys
from typing import Annotated

import typer

from boardroom.wire.text import printable

DatabaseUrl = Annotated[
    str | None,
    typer.Option(
        metavar="URL",
        help="postgresql://... or sqlite:///PATH. Also BOARDROOM_DATABASE_URL or DATABASE_URL.",
        show_default="./boardroom.db",
    ),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, for programs.")]


def complain(text: object) -> None:
    print(f"boardroom: {printable(text)}", file=sys.stderr, flush=True)
