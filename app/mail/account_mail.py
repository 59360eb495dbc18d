"""The jobs that send mail about an account.

A code is made only as its mail is sent. So a job holds no secret, and a link is as fresh after a
day in the queue as after a second.
"""

from collections.abc import Iterable, Sequence

from app.jobs.runner import Work
from app.jobs.store import Claim, Retry
from app.mail import limits
from app.mail.letters import Letter, Letters
from app.mail.outbox import AT_ONCE, Outbox, data_of
from app.mail.store import MailStore
from app.players.store.mail import AccountMail
from app.runtime import clock
from app.runtime.clock import DAY, HOUR
from engine.internal import Reader

_read = Reader(AccountMail)


class AccountMailer:
    at_once = AT_ONCE

    def __init__(self, store: MailStore, letters: Letters, outbox: Outbox) -> None:
        self._store, self._letters, self._outbox = store, letters, outbox

    async def prepare(self, claims: Sequence[Claim]) -> Iterable[Work]:
        return map(self._work, claims)

    async def _work(self, claim: Claim) -> Retry | None:
        if (mail := data_of(claim, _read)) is None:
            return None
        if mail.type == "reset":
            return await self._reset(claim, mail)
        player = (await self._store.players([mail.player or ""])).get(mail.player or "")
        if player is None or player.standing == "deleted":
            return None
        if mail.type == "confirm":
            is_wanted = player.pending_email == mail.to
            return await self._confirm(claim, mail, player.id) if is_wanted else None
        return await self._notice(claim, mail, player.username)

    async def _confirm(self, claim: Claim, mail: AccountMail, player_id: str) -> Retry | None:
        """One that is over a limit waits for up to a day, in case it is the owner's own."""
        now = clock.now()
        if not await self._store.is_within(claim.key, now, *limits.on_confirmations(mail, now)):
            return Retry(now + HOUR, counts=False) if now - mail.at < DAY else None
        if (code := await self._store.new_code(player_id, "confirm", mail.to)) is None:
            return None
        return await self._send(claim, mail, mail.to, self._letters.confirm(code), code)

    async def _reset(self, claim: Claim, mail: AccountMail) -> Retry | None:
        now, accounts = clock.now(), await self._store.accounts_with(mail.to)
        limit = limits.on_resets(mail.to, now)
        if not (accounts and await self._store.is_within(claim.key, now, limit)):
            return None
        # A mail server may tell apart spellings that differ in case, so each gets only its own.
        for address in dict.fromkeys(account.email for account in accounts):
            codes = {
                account.username: code
                for account in accounts
                if account.email == address
                and (code := await self._store.new_code(account.id, "reset", address))
            }
            letter = self._letters.reset(codes)
            if codes and (retry := await self._send(claim, mail, address, letter, *codes.values())):
                return retry
        return None

    async def _notice(self, claim: Claim, mail: AccountMail, username: str) -> Retry | None:
        if mail.type == "password_changed":
            letter = self._letters.password_changed(username, mail.at)
        else:
            removed = mail.type == "address_removed"
            letter = self._letters.address_changed(username, mail.at, removed=removed)
        now = clock.now()
        is_allowed = await self._store.is_within(claim.key, now, limits.on_notices(mail, now))
        if is_allowed and (retry := await self._send(claim, mail, mail.to, letter)):
            return retry
        await self._store.erase(claim)
        return None

    async def _send(
        self, claim: Claim, mail: AccountMail, to: str, letter: Letter, *codes: str
    ) -> Retry | None:
        outcome = await self._outbox.send(claim, mail.at, to, letter, *codes)
        return outcome if isinstance(outcome, Retry) else None
