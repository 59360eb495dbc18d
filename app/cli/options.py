"""Options that several of the server's commands take."""

from typing import Annotated

import typer

DatabaseUrl = Annotated[
    str | None,
    typer.Option(
        metavar="URL",
        help="postgresql://... or sqlite:///PATH. Also BOARDROOM_DATABASE_URL or DATABASE_URL.",
        show_default="./boardroom.db",
    ),
]
Limit = Annotated[int, typer.Option(min=1, help="The most to list.")]
