"""Service keys, with which another backend acts as the operator. Only their hashes are stored."""

import secrets
from dataclasses import dataclass

from app.players.store.keys import KeyStore
from app.players.tokens import hashed
from app.runtime.clock import Millis
from boardroom.wire.problems import Refusal

PREFIX = "br_key."
"""No player's token has a dot."""


@dataclass(frozen=True, slots=True)
class ServiceKey:
    name: str
    created_at: Millis


def new_key() -> tuple[str, str]:
    """A key's text and its hash."""
    text = PREFIX + secrets.token_urlsafe(32)
    return text, hashed(text)


class ServiceKeys:
    def __init__(self, store: KeyStore) -> None:
        self._store = store

    async def check(self, text: str) -> ServiceKey:
        """Nothing is cached, so a key that is revoked stops on every replica at once."""
        if (row := await self._store.by_hash(hashed(text))) is None:
            detail = "this service key is unknown or revoked; `boardroom keys create` makes one"
            raise Refusal("unauthenticated", detail)
        return ServiceKey(row.name, row.created_at)
