"""Signing up, logging in and out, and changing or ending an account."""

import asyncio
import secrets
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any
from weakref import WeakValueDictionary

from app.db.database import Row, Unavailable
from app.db.notices import Notices
from app.players.addresses import checked_address
from app.players.names import DELETED_NAME, ERASED_NAME, check_not_reserved
from app.players.passwords import Passwords
from app.players.profiles import has_account, profile_fields
from app.players.sanctions import check_not_banned, check_not_muted, end_after, mute_of
from app.players.site_policy import SitePolicy
from app.players.store.acts import Act
from app.players.store.players import (
    NO_ADDRESS,
    NOT_BANNED,
    NOT_MUTED,
    PLAYER_CHANGED,
    PlayerStore,
    UsernameTaken,
)
from app.players.store.tokens import Cause, NewToken
from app.players.tokens import Caller, new_token, token_ended, token_id
from app.runtime import admission
from app.runtime.clock import as_datetime, now
from app.runtime.limits import Limits
from boardroom.wire.moderation import Ban, Mute
from boardroom.wire.players import (
    UNCHANGED,
    LogIn,
    Me,
    MeUpdate,
    NewPlayer,
    SignedUp,
    Token,
    TokenInfo,
    TokenList,
)
from boardroom.wire.problems import Refusal
from boardroom.wire.text import MAX_NAME, MAX_PASSWORD, skeleton

_DELETED = {
    **dict.fromkeys(("username", "username_key", "password_hash", "subject")),
    **NOT_BANNED,
    **NOT_MUTED,
    **NO_ADDRESS,
    "name": DELETED_NAME,
    "standing": "deleted",
    "moderator": False,
}
"""Erases all that a player typed. The id stays, so that their games stay whole."""


class Accounts:
    def __init__(
        self,
        store: PlayerStore,
        passwords: Passwords,
        policy: SitePolicy,
        limits: Limits,
        notices: Notices,
        unseat: Callable[[str], Awaitable[None]],
    ) -> None:
        """`unseat` gives up the seats of a player who has been deleted or banned."""
        self._store, self._limits, self._notices, self._unseat = store, limits, notices, unseat
        self._passwords, self._policy = passwords, policy
        self._log_ins = WeakValueDictionary[str, asyncio.Lock]()

    async def sign_up(self, request: NewPlayer, address: str, user_agent: str | None) -> SignedUp:
        check_not_reserved(request.name)
        self._policy.check_sign_up(request.code, address)
        self._limits.address_sign_ups.spend(address)
        player_id, (token, token_hash) = secrets.token_hex(8), new_token()
        await self._store.create(
            player_id, request.name, request.kind, NewToken(token_hash, "full", user_agent)
        )
        return SignedUp(player_id, request.name, request.kind, token)

    async def me(self, caller: Caller) -> Me:
        return _me(await self._own_row(caller), caller)

    async def update(self, caller: Caller, request: MeUpdate, address: str) -> Me:
        has_email = request.email is not UNCHANGED
        if request.username or request.password or has_email:
            caller.check_full("change the username, the password or the address")
        elif not request.name and request.turn_mails is None:
            return await self.me(caller)
        row = await self._own_row(caller)
        if request.name and request.name != row.name:
            check_not_muted(row)
            if not row.moderator:
                check_not_reserved(request.name)
        if not has_account(row) and (request.username is None) != (request.password is None):
            missing = "password" if request.username else "username"
            raise Refusal.invalid(missing, "is required too, to turn a guest into an account")
        values = self._address_values(row, request) if has_email else {}
        is_guarded = request.password or request.username not in (None, row.username) or has_email
        if row.password_hash and is_guarded:
            await self._check_current_password(row, request.current_password, address)
        if values.get("pending_email"):
            self._limits.player_addresses.spend(caller.id)
        self._limits.player_edits.spend(caller.id)
        if request.turn_mails is not None:
            values["turn_mails"] = request.turn_mails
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

    def _address_values(self, row: Row, request: MeUpdate) -> dict[str, Any]:
        """Whether another account has the address makes no difference, so nothing can tell."""
        if not (request.email and request.email.strip()):
            return dict(NO_ADDRESS)
        if not self._policy.site.mail:
            raise Refusal("no_mail", "email: this site sends no mail", field="email")
        if not (row.password_hash or request.password):
            detail = "email: an address is for an account with a username and a password"
            raise Refusal("account_required", detail, field="email")
        email = checked_address(request.email)
        return {"pending_email": None if email == row.email else email}

    async def log_in(self, request: LogIn, address: str, user_agent: str | None) -> Token:
        await self._store.lift_ended_bans()
        if row := await self._account(skeleton(request.username), request.password, address):
            check_not_banned(row, self._policy.site.contact)
            token, token_hash = new_token()
            if await self._store.log_in(
                row.id, row.password_hash, NewToken(token_hash, request.scope, user_agent)
            ):
                return Token(token)
        raise Refusal("unauthenticated", "the username or the password is wrong")

    async def _check_current_password(self, row: Row, password: str | None, address: str) -> None:
        found = await self._account(row.username_key, password or "", address)
        if found is None or found.id != row.id:
            why = "is wrong" if password else "is needed for this change"
            raise Refusal("wrong_password", f"current_password: {why}", field="current_password")

    async def _account(self, username_key: str, password: str, address: str) -> Row | None:
        """The account that has this username and password. Each try counts as a log-in."""
        self._limits.address_log_ins.spend(address)
        admission.release_slot()
        # Tries at one username take turns, so that only those that failed use up its rate.
        async with self._log_ins.setdefault(username_key, asyncio.Lock()):
            self._limits.username_log_ins.check(username_key)
            row = await self._store.by_username(username_key)
            stored = row.password_hash if row else None
            if await self._passwords.match(password[: MAX_PASSWORD + 1], stored):
                return row
            self._limits.username_log_ins.reserve(username_key)
            return None

    async def tokens(self, caller: Caller) -> TokenList:
        def listed(row: Row) -> TokenInfo:
            is_current = row.hash == caller.token_hash
            used_at = now() if is_current else row.used_at
            return TokenInfo(
                *(token_id(row.hash), row.scope, as_datetime(row.created_at), is_current),
                device=_device(row.user_agent) if row.user_agent else None,
                used_at=as_datetime(used_at) if used_at else None,
            )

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
        if not (is_own := wanted == token_id(caller.token_hash)):
            caller.check_full("end another token")
        hashes = {token_id(row.hash): row.hash for row in await self._store.tokens_of(caller.id)}
        if wanted not in hashes:
            raise Refusal("token_not_found", "you have no token with this id; it may have ended")
        await self.end_tokens(
            caller.id, "logged_out" if is_own else "ended_elsewhere", hashes[wanted]
        )

    async def end_tokens(
        self, player_id: str, why: Cause, only: str | None = None, act: Act | None = None
    ) -> None:
        """End the token that has this hash, or all of them."""
        try:
            await self._store.end_tokens(player_id, only, why, act)
        finally:
            self._changed(player_id)

    async def delete_own(self, caller: Caller) -> None:
        if not await self._update(caller.id, _DELETED, caller.token_hash, erase_chat=True):
            raise token_ended()
        await self._give_up_seats(caller.id)

    # An operator's acts. The player is each act's `target`.

    async def delete(self, act: Act) -> None:
        await self._do(act, _DELETED, erase_chat=True)
        await self._give_up_seats(act.target)

    async def ban(self, act: Act, ban: Ban) -> None:
        """Their tokens are kept, so that each is told why it is refused, and works afterwards."""
        values: dict[str, Any] = {"standing": "banned"}
        if ban.reason or ban.seconds or not ban.erase:
            values |= {"ban_reason": ban.reason, "banned_until": end_after(ban.seconds)}
        if ban.erase:
            values["name"] = ERASED_NAME
        await self._do(act, values, erase_chat=ban.erase)
        await self._give_up_seats(act.target)

    async def mute(self, act: Act, mute: Mute) -> None:
        terms = {"mute_reason": mute.reason, "muted_until": end_after(mute.seconds)}
        await self._do(act, {"muted": True, **terms})

    async def unmute(self, act: Act) -> None:
        await self._do(act, NOT_MUTED)

    async def unban(self, act: Act) -> None:
        await self._do(act, NOT_BANNED)

    async def lift_kept_ban(self, act: Act) -> None:
        await self._store.lift_kept_ban(act)

    async def rename(self, act: Act, name: str) -> None:
        await self._do(act, {"name": name})

    async def set_moderator(self, act: Act, moderator: bool) -> None:
        await self._do(act, {"moderator": moderator})

    async def reset_password(self, act: Act, password: str) -> None:
        """The address goes too. If a thief had put in their own, it would let them back in."""
        await self._do(act, {"password_hash": await self._passwords.hash(password), **NO_ADDRESS})

    async def _own_row(self, caller: Caller) -> Row:
        if (row := await self._store.by_id(caller.id)) is None:
            raise token_ended()
        return row

    async def _give_up_seats(self, player_id: str) -> None:
        with suppress(Unavailable):  # The change is committed, and the timers see to the rest.
            await self._unseat(player_id)

    async def _do(self, act: Act, values: Mapping[str, Any], *, erase_chat: bool = False) -> None:
        if not await self._update(act.target, values, act=act, erase_chat=erase_chat):
            raise Refusal("player_not_found", "this player has just been deleted")

    async def _update(
        self,
        player_id: str,
        values: Mapping[str, Any],
        token_hash: str | None = None,
        *,
        act: Act | None = None,
        erase_chat: bool = False,
    ) -> Row | None:
        try:
            return await self._store.update(
                player_id, values, token_hash=token_hash, act=act, erase_chat=erase_chat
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
        mute=mute_of(row),
        email=row.email,
        pending_email=row.pending_email,
        turn_mails=row.turn_mails,
    )


@lru_cache(1024)
def _device(user_agent: str) -> str:
    """A browser and its system, or else the program that the header begins with."""
    from ua_parser import parse_os, parse_user_agent  # Loading it takes long, and few need it.

    program, system = parse_user_agent(user_agent), parse_os(user_agent)
    name = program.family if program else user_agent.partition("/")[0]
    return f"{name[:MAX_NAME]} on {system.family[:MAX_NAME]}" if system else name[:MAX_NAME]
