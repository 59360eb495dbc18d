"""Writing to a terminal, where other people's text must stay text."""

import sys
from typing import Annotated

import typer

from boardroom.safe_text import printable

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, for programs.")]


def complain(text: object) -> None:
    print(f"boardroom: {printable(text)}", file=sys.stderr, flush=True)
