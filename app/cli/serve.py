"""`boardroom serve`."""

import asyncio
import logging
import socket
from typing import Annotated

import typer

from app.cli.options import DatabaseUrl
from boardroom import __version__
from boardroom.errors import CannotRun

log = logging.getLogger(__name__)

_UNACKNOWLEDGED_MILLISECONDS = 45_000


def serve(
    host: Annotated[
        str | None, typer.Option(help="0.0.0.0 for every interface.", show_default="127.0.0.1")
    ] = None,
    port: Annotated[
        str | None, typer.Option(metavar="N", help="Also PORT.", show_default="8000")
    ] = None,
    database_url: DatabaseUrl = None,
    workers: Annotated[
        str | None,
        typer.Option(
            metavar="N", help="Processes. More than one needs Postgres.", show_default="1"
        ),
    ] = None,
    migrate: Annotated[
        bool | None, typer.Option(help="Migrate the database on start.", show_default="migrate")
    ] = None,
) -> None:
    """Run the server. Every flag is also a BOARDROOM_* variable."""
    from app.cli.configuration import configure
    from app.db.migrate import prepare
    from app.db.sqlite_file import marked_in_use
    from app.db.url import Sqlite
    from app.server.workers import supervise

    settings, address = configure(
        json_log=True,
        host=host,
        port=port,
        database_url=database_url,
        workers=workers,
        migrate=migrate,
    )
    if settings.workers > 1 and isinstance(address, Sqlite):
        raise CannotRun(
            "--workers needs Postgres: SQLite cannot pass news between processes;"
            " give a --database-url, or use one worker"
        )
    with _listen(settings.host, settings.port) as listening:
        asyncio.run(prepare(address, migrate=settings.migrate))
        shown = f"[{settings.host}]" if ":" in settings.host else settings.host
        url = f"http://{shown}:{listening.getsockname()[1]}"
        facts = {"version": __version__, "database": address.label}
        log.info("serving at %s", url, extra={"facts": facts})
        if settings.workers > 1:
            supervise(settings, listening)
        else:
            from app.server.uvicorn_server import run

            with marked_in_use(address):
                run(settings, listening)


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listening = socket.create_server((host, port), family=family, dualstack_ipv6=host == "::")
    except (OSError, TypeError, ValueError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (while")[0].lower()
        raise CannotRun(f"cannot listen on {host}, port {port}: {cause}") from None
    if hasattr(socket, "TCP_USER_TIMEOUT"):  # Frees the connections of peers that have vanished.
        option = (socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT)
        listening.setsockopt(*option, _UNACKNOWLEDGED_MILLISECONDS)
    return listening
