"""Letting another backend in: its service keys, and the accounts of its users."""

import re
import secrets

from app.moderation.log import AdminLog
from app.players.auth import Admin
from app.players.keys import Key, new_key
from app.players.profiles import profile_fields
from app.players.store import PlayerStore
from app.players.store.keys import KeyStore
from app.players.tokens import new_token
from boardroom.wire.moderation import Identity, NewIdentity
from boardroom.wire.players import Profile
from boardroom.wire.problems import Refusal
from boardroom.wire.text import checked_name, skeleton

_LOOKS_SECRET = re.compile("br_.{20}")


class Backends:
    def __init__(self, keys: KeyStore, players: PlayerStore, log: AdminLog) -> None:
        self._keys, self._players, self._log = keys, players, log

    async def keys(self) -> list[Key]:
        return [Key(row.name, row.created_at) for row in await self._keys.all()]

    async def create_key(self, admin: Admin, name: str) -> str:
        """Returns its text, which cannot be had again."""
        if _LOOKS_SECRET.match(name.strip()):
            raise Refusal.invalid("name", "looks like a key or a token; say what the key is for")
        name, (text, key_hash) = checked_name(name), new_key()
        if await self._key_named(name) is None:
            await self._log.add(admin, "create_key", name)
            if await self._keys.add(name, key_hash):
                return text
        raise Refusal.invalid("name", "another key has it; choose another, or revoke that key")

    async def revoke_key(self, admin: Admin, name: str) -> Key:
        """The tokens that it got for identities go on working."""
        if (key := await self._key_named(name)) is None:
            raise Refusal.invalid("name", "no key has it; `boardroom keys list` shows them")
        await self._log.add(admin, "revoke_key", key.name)
        await self._keys.remove(key.name)
        return key

    async def sign_in(self, admin: Admin, request: NewIdentity) -> Identity:
        new_id, (token, token_hash) = secrets.token_hex(8), new_token()
        row = await self._players.sign_in(
            request.subject, new_id, request.name, request.kind, token_hash
        )
        if row.standing != "active":
            raise Refusal("banned", f"this subject's player, {row.id}, is banned; unban them first")
        if row.id == new_id:
            await self._log.add(admin, "create_identity", row.id)
        return Identity(Profile(**profile_fields(row)), token)

    async def _key_named(self, name: str) -> Key | None:
        return next((k for k in await self.keys() if skeleton(k.name) == skeleton(name)), None)
