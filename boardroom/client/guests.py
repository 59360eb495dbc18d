"""Signing a bot up the first time that it meets a server."""

import asyncio
import time
from pathlib import Path

from boardroom.client import telling
from boardroom.client.api import Client
from boardroom.client.backoff import Backoff
from boardroom.client.errors import ClientError, Disconnected
from boardroom.client.tokens import read_token, save_token

_SECONDS_TO_APPEAR = 4
"""Enough for a server that was started along with its bot. After it, suspect the URL."""


async def token_for(server: str, name: str, file: Path) -> str:
    """The token in the file, or else a new guest's, which is saved there."""
    if token := read_token(file):
        return token
    token = save_token(file, await _sign_up(server, name))
    telling.signed_up(file)
    return token


async def _sign_up(server: str, name: str) -> str:
    backoff, give_up = Backoff(), time.monotonic() + _SECONDS_TO_APPEAR
    async with Client(server, timeout=15, retries=0) as client:
        while True:
            try:
                return (await client.sign_up(name, "bot")).token
            except ClientError as error:
                silent = isinstance(error, Disconnected)
                if not error.transient or (silent and time.monotonic() > give_up):
                    raise
                seconds = backoff.after(error)
                if not silent:
                    telling.delayed(error, seconds)
                await asyncio.sleep(seconds)
