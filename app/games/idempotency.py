"""Telling a request that is sent again from a new one."""

from hashlib import sha256

from pydantic_core import from_json

import engine
from app.games.store.rows import Receipt
from boardroom.wire.problems import Refusal

_LATER_FIELDS: dict[str, object] = {
    "label": None,
    "invited": [],
    "host_plays": True,
    "shuffle_seats": False,
    "bank_seconds": None,
}
"""Left out at their defaults, so that a body has the digest that an earlier release gave it."""


def receipt_for(player: str, key: str, request: object) -> Receipt:
    body = from_json(engine.to_json(request))
    given = {name: value for name, value in body.items() if value != _LATER_FIELDS.get(name, ...)}
    return Receipt(_digest(f"{player}:{key}".encode()), _digest(engine.to_json(given)))


def check_is_the_same(receipt: Receipt, digest: str | None) -> None:
    if digest != receipt.digest:
        detail = "this Idempotency-Key came with a different body before; use a new key"
        raise Refusal("idempotency_key_reused", detail)


def _digest(data: bytes) -> str:
    return sha256(data).hexdigest()
