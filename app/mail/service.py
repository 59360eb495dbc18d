"""What can be done with a code from a mail, and asking for one to reset a password."""

from collections.abc import Callable, Mapping
from typing import Any

from app.db.database import Row
from app.db.notices import Notices
from app.mail.limits import on_resets
from app.mail.store import MailStore
from app.players.addresses import address_key, checked_address
from app.players.passwords import Passwords
from app.players.site_policy import SitePolicy
from app.players.store import PLAYER_CHANGED, PlayerStore
from app.players.store.mail import AccountMail, Purpose
from app.players.tokens import hashed
from app.runtime import clock
from app.runtime.limits import Limits
from boardroom.wire.players import Accepted, RecoveredAccount, ResetConfirmation
from boardroom.wire.problems import Refusal

WILL_MAIL = Accepted("if an account has this address, a link is on its way to it")

_CANNOT_MAIL = Accepted("this site sends no mail; ask its operator to reset your password")
_ADVICE: Mapping[Purpose, str] = {
    "confirm": "give your address again for a new one",
    "reset": "ask for a new one",
    "unsubscribe": "use a newer mail's, or turn mail off in your account",
}


class MailService:
    def __init__(
        self,
        store: MailStore,
        players: PlayerStore,
        passwords: Passwords,
        policy: SitePolicy,
        limits: Limits,
        notices: Notices,
    ) -> None:
        self._store, self._players, self._passwords = store, players, passwords
        self._policy, self._limits, self._notices = policy, limits, notices
        self._resets = limits.rate("password resets from this address", 30, 2)

    async def ask_for_reset(self, email: str, client_address: str) -> Accepted:
        """Only the job looks for an account, so the answer takes as long whether there is one."""
        self._resets.spend(client_address)
        key = address_key(checked_address(email))
        if not self._policy.site.mail:
            return _CANNOT_MAIL
        await self._store.queue(AccountMail("reset", clock.now(), key).as_job())
        return WILL_MAIL

    async def reset(self, request: ResetConfirmation) -> RecoveredAccount:
        if not await self._players.has_code(_hash_of(request.code), "reset"):  # Hashing is slow.
            raise _no_good("reset")
        values = {"password_hash": await self._passwords.hash(request.password)}
        account = await self._use(request.code, "reset", lambda _: values)
        self._limits.username_log_ins.forget(account.username_key)
        # The links that were counted no longer work, so they must not keep another from coming.
        await self._store.forget(on_resets(account.email_key, clock.now()))
        return RecoveredAccount(account.username)

    async def confirm(self, code: str) -> None:
        def confirmed(player: Row) -> Mapping[str, Any]:
            email = player.pending_email
            return {"email": email, "email_key": address_key(email), "pending_email": None}

        await self._use(code, "confirm", confirmed)

    async def unsubscribe(self, code: str) -> None:
        await self._use(code, "unsubscribe", lambda _: {"turn_mails": False})

    async def _use(
        self, code: str, purpose: Purpose, values_for: Callable[[Row], Mapping[str, Any]]
    ) -> Row:
        player = await self._players.update_by_code(_hash_of(code), purpose, values_for)
        if player is None:
            raise _no_good(purpose)
        self._notices.deliver([(PLAYER_CHANGED, player.id)])
        return player


def _hash_of(code: str) -> str:
    return hashed(code.strip().lower())


def _no_good(purpose: Purpose) -> Refusal:
    detail = f"this link has been used, has expired, or is incomplete; {_ADVICE[purpose]}"
    return Refusal("invalid_code", detail, field="code")
