"""Who a bot is at a server: the player in its token file, or else a new guest."""

import asyncio
import math
import time
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TypeVar

from boardroom.client.backoff import Backoff
from boardroom.client.client import Client
from boardroom.client.errors import ClientError, Disconnected, Refused
from boardroom.client.runner import log
from boardroom.client.runner.token_file import read_token, save_token
from boardroom.wire.players import Me, SignedUp

T = TypeVar("T")

SECONDS_TO_APPEAR = 5
"""Enough for a server that was started along with its bot. After it, suspect the URL."""


async def token_for(
    server: str, name: str, file: Path, *, renew: bool, code: str | None = None
) -> str:
    """With `renew`, a new guest also follows one whom the server no longer knows."""
    saved = read_token(file, server)
    if saved and await whose(server, saved):
        return saved
    if saved and not renew:
        raise no_longer_known(server, file)
    async with Client(server, retries=0) as client:
        guest = await sign_up(client, name, code)
    token = save_token(file, server, guest.token, after=saved)
    log.signed_up(file, again=saved is not None)
    return token


def no_longer_known(server: str, file: Path) -> ClientError:
    detail = f"{server} no longer takes its token in {file}; replace or remove that line"
    return ClientError("unauthenticated", detail)


async def sign_up(client: Client, name: str, code: str | None) -> SignedUp:
    try:
        return await patiently(lambda: client.sign_up(name, "bot", code=code), SECONDS_TO_APPEAR)
    except Refused as refusal:
        if refusal.code == "sign_up_closed":
            advice = "ask its operator for a --sign-up-code, or for a token to put in --token-file"
            raise ClientError(refusal.code, f"{refusal}; {advice}") from None
        raise


async def whose(server: str, token: str) -> Me | None:
    """None if the server does not know the token."""
    async with Client(server, token, retries=0) as client:
        try:
            return await patiently(client.get_me, math.inf)  # This URL has been right before.
        except ClientError as error:
            if error.code == "unauthenticated":
                return None
            raise


async def patiently(request: Callable[[], Awaitable[T]], silent_seconds: float) -> T:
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
