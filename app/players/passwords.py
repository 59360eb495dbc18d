"""Argon2 hashes, worked out off the event loop."""

import asyncio
import secrets
import unicodedata
from contextlib import suppress
from functools import cache

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError

from app.runtime.admission import Admission, Slot, release_slot, request_slot
from boardroom.wire import unicode_14

# OWASP's setting for Argon2id: 19 MiB, two passes, one lane.
_hasher = PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)


class Passwords:
    """Hashing is slow on purpose, so it has a lane of its own."""

    def __init__(self, admission: Admission) -> None:
        self._admission = admission

    async def hash(self, password: str) -> str:
        async with self._turn():
            return await asyncio.to_thread(_hash, password)

    async def match(self, password: str, stored: str | None) -> bool:
        """Takes as long when nothing is stored, so that its time tells nothing about who exists."""
        async with self._turn():
            return await asyncio.to_thread(_matches, password, stored)

    def _turn(self) -> Slot:
        release_slot()
        request = request_slot.get()
        return self._admission.slot("passwords", request.caller if request else "")


def _hash(password: str) -> str:
    return _hasher.hash(_as_typed_anywhere(password))


def _matches(password: str, stored: str | None) -> bool:
    """Version 0.1.0 normalised a password by its Python's Unicode, so that form is tried too."""
    decoy = _decoy()
    for form in {_as_typed_anywhere(password), unicodedata.normalize("NFKC", password)}:
        with suppress(VerificationError):
            return _hasher.verify(stored or decoy, form)
    return False


def _as_typed_anywhere(password: str) -> str:
    """Keyboards differ in how they compose an accented letter."""
    return unicode_14.normalize("NFKC", password)


@cache
def _decoy() -> str:
    return _hasher.hash(secrets.token_hex())
