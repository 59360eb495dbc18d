"""Telling a request that is sent again from a new one."""

from dataclasses import fields
from hashlib import sha256
from typing import Any

import engine
from app.games.store.rows import Receipt
from boardroom.wire.problems import Refusal


def receipt_for(player: str, key: str, request: Any) -> Receipt:
    """A field at its default counts as left out, so a new field changes no request's digest."""
    values = ((field, getattr(request, field.name)) for field in fields(request))
    given = {field.name: value for field, value in values if value != field.default}
    return Receipt(_digest(f"{player}:{key}".encode()), _digest(engine.to_json(given)))


def check_is_the_same(receipt: Receipt, digest: str | None) -> None:
    if digest != receipt.digest:
        detail = "this Idempotency-Key came with a different body before; use a new key"
        raise Refusal("idempotency_key_reused", detail)


def _digest(data: bytes) -> str:
    return sha256(data).hexdigest()
