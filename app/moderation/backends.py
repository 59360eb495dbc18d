"""Letting another backend in: its service keys, and the accounts of its users."""

import re
import secrets

from app.players.auth import Admin
from app.players.keys import ServiceKey, new_key
from app.players.names import is_reserved
from app.players.profiles import profile_fields
from app.players.sanctions import ban_of
from app.players.store import PlayerStore
from app.players.store.keys import KeyStore, Revoked
from app.players.tokens import new_token
from boardroom.wire.moderation import Identity, NewIdentity
from boardroom.wire.players import Profile, Sanction
from boardroom.wire.problems import Refusal
from boardroom.wire.text import checked_name, skeleton

_LOOKS_SECRET = re.compile("br_.{20}")


class Backends:
    def __init__(self, keys: KeyStore, players: PlayerStore) -> None:
        self._keys, self._players = keys, players

    async def keys(self) -> list[ServiceKey]:
        return [ServiceKey(row.name, row.created_at) for row in await self._keys.all()]

    async def create_key(self, admin: Admin, name: str) -> str:
        """Returns its text, which cannot be had again."""
        if _LOOKS_SECRET.match(name.strip()):
            raise Refusal.invalid("name", "looks like a key or a token; say what the key is for")
        name, (text, key_hash) = checked_name(name), new_key()
        is_free = await self._key_named(name) is None
        if is_free and await self._keys.add(admin.act("create_key", name), key_hash):
            return text
        raise Refusal.invalid("name", "another key has it; choose another, or rotate that key")

    async def rotate_key(self, admin: Admin, name: str) -> str:
        """Returns its new text. The old one stops, and the key's tokens and webhooks go on."""
        key, (text, key_hash) = await self._key_named(name), new_key()
        if key and await self._keys.replace_secret(admin.act("rotate_key", key.name), key_hash):
            return text
        raise _no_such_key()

    async def revoke_key(self, admin: Admin, name: str) -> Revoked:
        """This also ends the tokens that it got, and disables its webhooks."""
        if key := await self._key_named(name):
            act = admin.act("revoke_key", key.name)
            if revoked := await self._keys.revoke(act, key.created_at):
                return revoked
        raise _no_such_key()

    async def sign_in(self, admin: Admin, request: NewIdentity) -> Identity:
        act, (token, token_hash) = admin.act("create_identity", secrets.token_hex(8)), new_token()
        # Refusing the name would lock out a user who chose it somewhere else.
        name = "Player" if is_reserved(request.name) else request.name
        await self._players.lift_ended_bans()
        row = await self._players.sign_in(act, request.subject, name, request.kind, token_hash)
        if row.standing != "active":
            ban, detail = (
                ban_of(row) or Sanction(None, None),
                f"this subject's player, {row.id}, is banned",
            )
            raise Refusal("banned", detail, reason=ban.reason, until=ban.until)
        return Identity(Profile(**profile_fields(row)), token)

    async def _key_named(self, name: str) -> ServiceKey | None:
        return next((k for k in await self.keys() if skeleton(k.name) == skeleton(name)), None)


def _no_such_key() -> Refusal:
    return Refusal.invalid("name", "no key has it; `boardroom keys list` shows them")
