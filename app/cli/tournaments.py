"""`boardroom tournaments`."""

from typing import Annotated

import typer

from app.cli.options import DatabaseUrl
from app.cli.services import as_operator

commands = typer.Typer(help="Abort a tournament.", no_args_is_help=True)


@commands.command()
def abort(
    tournament: str,
    erase: Annotated[
        bool, typer.Option("--erase", help="Also erase the text that its organiser wrote.")
    ] = False,
    database_url: DatabaseUrl = None,
) -> None:
    """Cancel a tournament. One that has finished can only have its text erased."""
    as_operator(
        database_url,
        lambda replica, admin: replica.tournament_service.abort(admin, tournament, erase=erase),
    )
    print(f"{'erased the text of' if erase else 'aborted'} {tournament}")
