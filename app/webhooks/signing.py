"""Signing a delivery as standardwebhooks.com specifies."""

import hmac
import secrets
from base64 import b64decode, b64encode

_PREFIX = "whsec_"


def new_secret() -> str:
    return _PREFIX + b64encode(secrets.token_bytes(32)).decode()


def signature_headers(secret: str, delivery_id: str, seconds: int, body: bytes) -> dict[str, str]:
    key, signed = b64decode(secret.removeprefix(_PREFIX)), f"{delivery_id}.{seconds}.".encode()
    signature = b64encode(hmac.digest(key, signed + body, "sha256")).decode()
    return {
        "webhook-id": delivery_id,
        "webhook-timestamp": str(seconds),
        "webhook-signature": f"v1,{signature}",
    }
