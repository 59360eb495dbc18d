"""`boardroom keys`."""

from typing import Annotated

import typer

from app.cli.options import DatabaseUrl
from app.cli.services import as_operator, show
from app.runtime.clock import as_datetime
from boardroom.cli.terminal import AsJson
from boardroom.safe_text import printable

commands = typer.Typer(help="Create, list, rotate or revoke service keys.", no_args_is_help=True)

Name = Annotated[str, typer.Argument(help="What the key is for, such as discord-bridge.")]


@commands.command()
def create(name: Name, database_url: DatabaseUrl = None) -> None:
    """Print a new key, which opens /v1/admin. It cannot be shown again."""
    print(
        as_operator(database_url, lambda replica, admin: replica.backends.create_key(admin, name))
    )


@commands.command("list")
def list_keys(as_json: AsJson = False, database_url: DatabaseUrl = None) -> None:
    """List the keys' names, and when each was made."""
    for key in as_operator(database_url, lambda replica, _: replica.backends.keys()):
        made = as_datetime(key.created_at)
        listed = {"name": key.name, "created_at": made}
        show(listed, f"{key.name}  {made:%Y-%m-%d %H:%M} UTC", as_json=as_json)


@commands.command()
def rotate(name: Name, database_url: DatabaseUrl = None) -> None:
    """Print a new secret for a key, and stop the old one. Its tokens and webhooks go on."""
    print(
        as_operator(database_url, lambda replica, admin: replica.backends.rotate_key(admin, name))
    )


@commands.command()
def revoke(name: Name, database_url: DatabaseUrl = None) -> None:
    """Stop a key, end the tokens that it got, and disable its webhooks."""
    revoked = as_operator(
        database_url, lambda replica, admin: replica.backends.revoke_key(admin, name)
    )
    print(printable(f"revoked {revoked.name}"))
    print(f"tokens ended: {revoked.tokens:,}")
    print(f"webhooks disabled: {', '.join(revoked.webhooks) or 'none'}")
