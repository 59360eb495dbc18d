"""Argon2 hashes, worked out off the event loop."""

import asyncio
import secrets
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from functools import cache

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError

# OWASP's setting for Argon2id: 19 MiB, two passes, one lane.
_hasher = PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)
# Two at a time bounds the memory, and leaves the rest of the machine to the games.
_threads = ThreadPoolExecutor(2, thread_name_prefix="argon2")


async def hash_password(password: str) -> str:
    return await asyncio.wrap_future(_threads.submit(_hash, password))


async def password_matches(password: str, stored: str | None) -> bool:
    """Takes as long when nothing is stored, so that its time tells nothing about who exists."""
    return await asyncio.wrap_future(_threads.submit(_matches, password, stored))


def _hash(password: str) -> str:
    return _hasher.hash(_as_typed_anywhere(password))


def _matches(password: str, stored: str | None) -> bool:
    decoy = _decoy()
    try:
        return _hasher.verify(stored or decoy, _as_typed_anywhere(password))
    except VerificationError:
        return False


def _as_typed_anywhere(password: str) -> str:
    """Keyboards differ in how they compose an accented letter."""
    return unicodedata.normalize("NFKC", password)


@cache
def _decoy() -> str:
    return _hasher.hash(secrets.token_hex())
