"""Who a bot is at a server: the player in its token file, or else a new guest or account.

Rated games need an account. Its password is kept in a file of its own, and the token file gets only
a `play` token. So whoever gets hold of that token can play as the bot, but cannot take its account.
"""

import asyncio
import math
import secrets
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from boardroom.client.backoff import Backoff
from boardroom.client.client import Client
from boardroom.client.errors import ClientError, Disconnected, Refused
from boardroom.client.runner import log
from boardroom.client.runner.token_file import read_token, save_token
from boardroom.wire.players import Me, SignedUp

T = TypeVar("T")

FIRST_CONTACT_SECONDS = 5
"""How long to wait for a server that has never answered. It may have started along with the bot."""


async def token_for(
    server: str, name: str, file: Path, *, renew: bool, code: str | None = None
) -> str:
    """The saved token, or a new guest's. With `renew`, an unknown token is replaced as well."""
    saved = read_token(file, server)
    if saved and await _player_with(server, saved):
        return saved
    if saved and not renew:
        raise _unknown_token(server, file)
    async with Client(server, retries=0) as client:
        guest = await _sign_up(client, name, code)
    token = save_token(file, server, guest.token, after=saved)
    log.signed_up(file, again=saved is not None)
    return token


async def account_token_for(
    server: str, name: str, file: Path, *, renew: bool, code: str | None = None
) -> str:
    """Like `token_for`. A guest whose token is in the file becomes the account."""
    saved = read_token(file, server)
    me = await _player_with(server, saved) if saved else None
    if saved and me and me.rating is not None:
        return saved
    logins = file.with_name(f"{file.name}.account")
    if saved and not (me or renew or read_token(logins, server)):
        raise _unknown_token(server, file)
    # The password is saved before it is used, so that no crash can leave an account without one.
    fresh = f"bot-{secrets.token_hex(6)}={secrets.token_urlsafe(24)}"
    login = read_token(logins, server) or save_token(logins, server, fresh, after=None)
    username, _, password = login.partition("=")

    if not (token := await _log_in(server, username, password)):
        async with Client(server, saved if me else None, retries=0) as guest:
            if not me:
                await _sign_up(guest, name, code)
            try:
                await _with_retries(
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
    """A `play` token for the account, or None if there is no such account."""
    async with Client(server, retries=0) as client:
        try:
            await _with_retries(
                lambda: client.log_in(username, password, scope="play"), FIRST_CONTACT_SECONDS
            )
        except Refused as refusal:
            if refusal.code != "unauthenticated":
                raise
        return client.token


def _unknown_token(server: str, file: Path) -> ClientError:
    detail = f"{server} no longer takes its token in {file}; replace or remove that line"
    return ClientError("unauthenticated", detail)


async def _sign_up(client: Client, name: str, code: str | None) -> SignedUp:
    try:
        return await _with_retries(
            lambda: client.sign_up(name, "bot", code=code), FIRST_CONTACT_SECONDS
        )
    except Refused as refusal:
        if refusal.code == "sign_up_closed":
            advice = "ask its operator for a --sign-up-code, or for a token to put in --token-file"
            raise ClientError(refusal.code, f"{refusal}; {advice}") from None
        raise


async def _player_with(server: str, token: str) -> Me | None:
    """The token's player, or None if the server does not know the token."""
    async with Client(server, token, retries=0) as client:
        try:
            # The URL issued this token, so it is right, and any outage is worth waiting out.
            return await _with_retries(client.get_me, math.inf)
        except ClientError as error:
            if error.code == "unauthenticated":
                return None
            raise


async def _with_retries(request: Callable[[], Awaitable[T]], silent_seconds: float) -> T:
    """Wait out any passing fault, but only so long for a server that does not answer at all."""
    backoff, give_up = Backoff(), time.monotonic() + silent_seconds
    while True:
        try:
            return await request()
        except ClientError as error:
            too_long = isinstance(error, Disconnected) and time.monotonic() > give_up
            if too_long or not error.transient:
                raise
            seconds = backoff.after(error)
            log.delayed(error, seconds)
            await asyncio.sleep(seconds)
