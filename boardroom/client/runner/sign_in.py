"""Who a bot is at a server: the player in its token file, or else a new guest."""

import asyncio
import math
import time
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TypeVar

from boardroom.client.backoff import Backoff
from boardroom.client.client import Client
from boardroom.client.errors import ClientError, Disconnected
from boardroom.client.runner import log
from boardroom.client.runner.token_file import read_token, save_token

T = TypeVar("T")

SECONDS_TO_APPEAR = 5
"""Enough for a server that was started along with its bot. After it, suspect the URL."""


async def token_for(server: str, name: str, file: Path, *, renew: bool) -> str:
    """With `renew`, a new guest also follows one whom the server no longer knows."""
    saved = read_token(file, server)
    if saved and await _is_known(server, saved):
        return saved
    if saved and not renew:
        detail = f"{server} no longer takes its token in {file}; replace or remove that line"
        raise ClientError("unauthenticated", detail)
    async with Client(server, retries=0) as client:
        guest = await _patiently(lambda: client.sign_up(name, "bot"), SECONDS_TO_APPEAR)
    token = save_token(file, server, guest.token, after=saved)
    log.signed_up(file, again=saved is not None)
    return token


async def _is_known(server: str, token: str) -> bool:
    async with Client(server, token, retries=0) as client:
        try:
            await _patiently(client.get_me, math.inf)  # This URL has been right before.
        except ClientError as error:
            if error.code == "unauthenticated":
                return False
            raise
    return True


async def _patiently(request: Callable[[], Awaitable[T]], silent_seconds: float) -> T:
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
