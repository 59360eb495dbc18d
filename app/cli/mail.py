"""`boardroom mail`."""

import asyncio
import secrets
from typing import Annotated

import typer

from boardroom.errors import CannotRun
from boardroom.safe_text import printable
from boardroom.wire.problems import Refusal

commands = typer.Typer(help="Try the settings for mail.", no_args_is_help=True)

_SECONDS_TO_WAIT = 20


@commands.command("test")
def send_a_test(address: Annotated[str, typer.Argument(help="Where to send it.")]) -> None:
    """Send one mail now, or say why the mail server did not take it. It needs no database."""
    from app.mail.letters import Letters
    from app.mail.settings import mail_settings
    from app.mail.smtp import NotSent, Smtp
    from app.players.addresses import checked_address
    from app.settings import load_settings

    if (mail := mail_settings(load_settings())) is None:
        raise CannotRun("there is no mail without BOARDROOM_SMTP_URL")
    server, letter = f"{mail.server.host}:{mail.server.port}", Letters(mail.public_url, None).test()
    try:
        to = checked_address(address)
        asyncio.run(Smtp(mail, _SECONDS_TO_WAIT).send(to, letter, secrets.token_hex()))
    except Refusal as refusal:
        raise CannotRun(refusal) from None
    except NotSent as failure:
        words = f": {' '.join(failure.words.split())}" if failure.words else ""
        raise CannotRun(printable(f"{server} did not take the mail: {failure}{words}")) from None
    print(f"{server} took the mail for {to}")
