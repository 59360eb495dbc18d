"""The account that a bot needs for rated games.

Its password is kept in a file of its own, and the token file gets only a `play` token. So whoever
gets hold of that token can play as the bot, but cannot take its account.
"""

import math
import secrets
from contextlib import suppress
from pathlib import Path

from boardroom.client.client import Client
from boardroom.client.errors import ClientError, Refused
from boardroom.client.runner import log
from boardroom.client.runner.sign_in import (
    SECONDS_TO_APPEAR,
    no_longer_known,
    patiently,
    sign_up,
    whose,
)
from boardroom.client.runner.token_file import read_token, save_token


async def account_token_for(
    server: str, name: str, file: Path, *, renew: bool, code: str | None = None
) -> str:
    """Like `token_for`. A guest whose token is in the file becomes the account."""
    saved = read_token(file, server)
    me = await whose(server, saved) if saved else None
    if saved and me and me.rating is not None:
        return saved
    logins = file.with_name(f"{file.name}.account")
    if saved and not (me or renew or read_token(logins, server)):
        raise no_longer_known(server, file)
    # It is saved before it is used, so that no crash can leave an account without its password.
    fresh = f"bot-{secrets.token_hex(6)}={secrets.token_urlsafe(24)}"
    login = read_token(logins, server) or save_token(logins, server, fresh, after=None)
    username, _, password = login.partition("=")

    if not (token := await _log_in(server, username, password)):
        async with Client(server, saved if me else None, retries=0) as guest:
            if not me:
                await sign_up(guest, name, code)
            try:
                await patiently(
                    lambda: guest.update_me(username=username, password=password), math.inf
                )
            except Refused as refusal:
                # The account may exist by now: another copy of the bot made it, or an attempt
                # whose answer was lost. Logging in tells.
                if refusal.code not in ("username_taken", "wrong_password"):
                    raise
            if not (token := await _log_in(server, username, password)):
                detail = f"{server} does not take the password in {logins}; correct or remove it"
                raise ClientError("unauthenticated", detail)
            log.made_account(username, logins)
            with suppress(ClientError):
                await guest.log_out()
    return save_token(file, server, token, after=saved)


async def _log_in(server: str, username: str, password: str) -> str | None:
    """None if there is no such account."""
    async with Client(server, retries=0) as client:
        try:
            await patiently(
                lambda: client.log_in(username, password, scope="play"), SECONDS_TO_APPEAR
            )
        except Refused as refusal:
            if refusal.code != "unauthenticated":
                raise
        return client.token
