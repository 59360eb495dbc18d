"""Signing up, logging in and out, and changing or ending an account."""

import asyncio
import secrets
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any
from weakref import WeakValueDictionary

from app.db.database import Row, Unavailable
from app.db.notices import Notices
from app.players.entry import Entry
from app.players.passwords import Passwords
from app.players.profiles import DELETED_NAME, has_account, profile_fields
from app.players.store.players import PLAYER_CHANGED, PlayerStore, UsernameTaken
from app.players.tokens import Caller, new_token, token_ended, token_id
from app.runtime import admission
from app.runtime.clock import as_datetime
from app.runtime.limits import Limits
from boardroom.wire.players import (
    LogIn,
    Me,
    MeUpdate,
    NewPlayer,
    Scope,
    SignedUp,
    Token,
    TokenInfo,
    TokenList,
)
from boardroom.wire.problems import Refusal
from boardroom.wire.text import MAX_PASSWORD, skeleton

ERASED_NAME = "Banned player"


class Accounts:
    def __init__(
        self,
        store: PlayerStore,
        passwords: Passwords,
        entry: Entry,
        limits: Limits,
        notices: Notices,
        unseat: Callable[[str], Awaitable[None]],
    ) -> None:
        """`unseat` gives up the seats of a player who has been deleted or banned."""
        self._store, self._limits, self._notices, self._unseat = store, limits, notices, unseat
        self._passwords, self._entry = passwords, entry
        self._log_ins = WeakValueDictionary[str, asyncio.Lock]()

    async def sign_up(self, request: NewPlayer, address: str) -> SignedUp:
        self._entry.check_sign_up(request.code, address)
        self._limits.address_sign_ups.spend(address)
        player_id, (token, token_hash) = secrets.token_hex(8), new_token()
        await self._store.create(player_id, request.name, request.kind, token_hash)
        return SignedUp(player_id, request.name, request.kind, token)

    async def me(self, caller: Caller) -> Me:
        return _me(await self._own_row(caller), caller)

    async def update(self, caller: Caller, request: MeUpdate) -> Me:
        if request.username or request.password:
            caller.check_full("change the username or the password")
        if not caller.has_account and (request.username is None) != (request.password is None):
            missing = "password" if request.username else "username"
            raise Refusal.invalid(missing, "is required too, to turn a guest into an account")
        if request == MeUpdate():
            return await self.me(caller)
        self._limits.player_edits.spend(caller.id)
        values: dict[str, Any] = {}
        if request.name:
            values["name"] = request.name
        if request.username:
            values |= {"username": request.username, "username_key": skeleton(request.username)}
        if request.password:
            values["password_hash"] = await self._passwords.hash(request.password)
        try:
            return _me(await self._update(caller.id, values, caller.token_hash), caller)
        except UsernameTaken:
            detail = "username: another account has it; choose another"
            raise Refusal("username_taken", detail, field="username") from None

    async def log_in(self, request: LogIn, address: str) -> Token:
        key = skeleton(request.username)
        self._limits.address_log_ins.spend(address)
        admission.step_aside()
        # Log-ins for one username take turns, so that only those that failed use up its rate.
        async with self._log_ins.setdefault(key, asyncio.Lock()):
            self._limits.username_log_ins.check(key)
            return await self._try_password(
                key, request.password[: MAX_PASSWORD + 1], request.scope
            )

    async def _try_password(self, key: str, password: str, scope: Scope) -> Token:
        row = await self._store.by_username(key)
        if await self._passwords.match(password, row.password_hash if row else None) and row:
            if row.standing == "banned":
                raise Refusal("banned", "this account is banned; ask the server's operator")
            token, token_hash = new_token()
            if await self._store.log_in(row.id, row.password_hash, token_hash, scope):
                return Token(token)
        self._limits.username_log_ins.reserve(key)
        raise Refusal("unauthenticated", "the username or the password is wrong")

    async def tokens(self, caller: Caller) -> TokenList:
        def listed(row: Row) -> TokenInfo:
            is_current = row.hash == caller.token_hash
            return TokenInfo(token_id(row.hash), row.scope, as_datetime(row.created_at), is_current)

        return TokenList(tuple(map(listed, await self._store.tokens_of(caller.id))))

    async def narrow_token(self, caller: Caller) -> None:
        if not has_account(await self._own_row(caller)):
            detail = "a guest could never get a full token again; first set a username and password"
            raise Refusal("account_required", detail)
        try:
            await self._store.narrow_token(caller.id, caller.token_hash)
        finally:
            self._changed(caller.id)

    async def end_token(self, caller: Caller, wanted: str) -> None:
        if wanted != token_id(caller.token_hash):
            caller.check_full("end another token")
        hashes = {token_id(row.hash): row.hash for row in await self._store.tokens_of(caller.id)}
        if wanted not in hashes:
            raise Refusal("token_not_found", "you have no token with this id; it may have ended")
        await self.end_tokens(caller.id, hashes[wanted])

    async def end_tokens(self, player_id: str, only: str | None = None) -> None:
        """End the token that has this hash, or all of them."""
        try:
            await self._store.end_tokens(player_id, only)
        finally:
            self._changed(player_id)

    async def delete_own(self, caller: Caller) -> None:
        if not await self.delete(caller.id, caller.token_hash):
            raise token_ended()

    async def delete(self, player_id: str, token_hash: str | None = None) -> bool:
        """Erase all that a player typed. The id stays, so that their games stay whole."""
        erased = dict.fromkeys(("username", "username_key", "password_hash", "subject"))
        values = erased | {"name": DELETED_NAME, "standing": "deleted", "moderator": False}
        return await self._remove(player_id, values, token_hash, erase_chat=True)

    async def ban(self, player_id: str, *, erase: bool) -> None:
        values = {"standing": "banned"} | ({"name": ERASED_NAME} if erase else {})
        await self._remove(player_id, values, None, erase_chat=erase)

    async def unban(self, player_id: str) -> None:
        await self._update(player_id, {"standing": "active"})

    async def rename(self, player_id: str, name: str) -> None:
        await self._update(player_id, {"name": name})

    async def set_moderator(self, player_id: str, moderator: bool) -> None:
        await self._update(player_id, {"moderator": moderator})

    async def reset_password(self, player_id: str, password: str) -> None:
        await self._update(player_id, {"password_hash": await self._passwords.hash(password)})

    async def _own_row(self, caller: Caller) -> Row:
        if (row := await self._store.by_id(caller.id)) is None:
            raise token_ended()
        return row

    async def _remove(
        self, player_id: str, values: dict[str, Any], token_hash: str | None, *, erase_chat: bool
    ) -> bool:
        if await self._update(player_id, values, token_hash, erase_chat=erase_chat) is None:
            return False
        with suppress(Unavailable):  # The change is committed, and the timers see to the rest.
            await self._unseat(player_id)
        return True

    async def _update(
        self,
        player_id: str,
        values: dict[str, Any],
        token_hash: str | None = None,
        *,
        erase_chat: bool = False,
    ) -> Row | None:
        end = "password_hash" in values or values.get("standing") == "banned"
        try:
            return await self._store.update(
                player_id, values, end_tokens=end, erase_chat=erase_chat, token_hash=token_hash
            )
        finally:
            self._changed(player_id)

    def _changed(self, player_id: str) -> None:
        """Tell this process, even if it is unknown whether the change was committed."""
        self._notices.deliver([(PLAYER_CHANGED, player_id)])


def _me(row: Row | None, caller: Caller) -> Me:
    if row is None or row.standing == "deleted":
        raise token_ended()
    return Me(
        **profile_fields(row),
        username=row.username,
        scope=caller.scope,
        account=has_account(row),
        moderator=row.moderator,
    )
