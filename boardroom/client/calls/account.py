"""The caller's own account and tokens."""

from functools import partial
from typing import Literal

from boardroom.client.calls.base import Calls, segment
from boardroom.client.errors import Refused
from boardroom.wire import players
from boardroom.wire.moderation import Export


class AccountCalls(Calls):
    async def sign_up(
        self, name: str, kind: players.Kind = "human", *, code: str | None = None
    ) -> players.SignedUp:
        """Create a guest, as whom the client then acts. Some sites ask for a `code`."""
        body = {"name": name, "kind": kind, "code": code}
        guest = await self._call(players.SignedUp, "POST", "/v1/players", body=body)
        self._transport.token = guest.token
        return guest

    async def log_in(
        self, username: str, password: str, *, scope: players.Scope | None = None
    ) -> players.Token:
        """Get a new token for an account. The client then acts as that account."""
        body = {"username": username, "password": password, "scope": scope}
        granted = await self._call(players.Token, "POST", "/v1/tokens", body=body)
        self._transport.token = granted.token
        return granted

    async def log_out(self) -> None:
        """End the client's token, on open sockets too."""
        await self._sign_out("/v1/tokens/current")

    async def get_me(self) -> players.Me:
        return await self._call(players.Me, "GET", "/v1/me")

    async def update_me(
        self,
        *,
        name: str | None = None,
        username: str | None = None,
        password: str | None = None,
        current_password: str | None = None,
        email: str | None = players.UNCHANGED,
        turn_mails: bool | None = None,
    ) -> players.Me:
        """A guest becomes an account by giving a username and a password.

        From then on, changing either of them, or `email`, needs the `current_password`. An
        `email` of None removes the address.
        """
        changes: dict[str, object] = {"name": name, "username": username, "password": password}
        changes["turn_mails"] = turn_mails
        if email is not players.UNCHANGED:
            changes["email"] = email or ""
        update = partial(self._call, players.Me, "PATCH", "/v1/me", repeatable=True)
        try:
            return await update(body=changes | {"current_password": current_password})
        except Refused as refusal:
            if not (password and refusal.code == "wrong_password" and refusal.after_retry):
                raise
        # An attempt whose answer was lost may have made the new password the current one.
        return await update(body=changes | {"current_password": password})

    async def confirm_email(self, code: str) -> None:
        """With the code from the link that was sent to a new address. It needs no token."""
        await self._call_no_content("POST", "/v1/email/confirm", body={"code": code})

    async def unsubscribe(self, code: str) -> None:
        """Stop the mails about games, with the code from any of them. It needs no token."""
        path, query = "/v1/email/unsubscribe", {"code": code}
        await self._call_no_content("POST", path, query=query, repeatable=True)

    async def request_password_reset(self, email: str) -> None:
        """If an account has this address, it is mailed a link. The answer does not say."""
        await self._call(players.Accepted, "POST", "/v1/password-resets", body={"email": email})

    async def confirm_password_reset(self, code: str, password: str) -> players.RecoveredAccount:
        """Set a new password, and end every token of the account."""
        path, body = "/v1/password-resets/confirm", {"code": code, "password": password}
        return await self._call(players.RecoveredAccount, "POST", path, body=body)

    async def delete_me(self) -> None:
        """Resign every game, end every token, and erase the player's names and chat."""
        await self._sign_out("/v1/me")

    async def export_me(self) -> Export:
        """What the server holds about the player."""
        return await self._call(Export, "GET", "/v1/me/export")

    async def list_tokens(self) -> tuple[players.TokenInfo, ...]:
        """The player's tokens, without their text."""
        return (await self._call(players.TokenList, "GET", "/v1/tokens")).items

    async def narrow_token(self, scope: Literal["play"] = "play") -> None:
        """Make the client's token one that can play but not change the account, for good."""
        body = {"scope": scope}
        await self._call_no_content("PATCH", "/v1/tokens/current", body=body, repeatable=True)

    async def end_token(self, token_id: str) -> None:
        await self._call_no_content("DELETE", f"/v1/tokens/{segment(token_id)}")

    async def _sign_out(self, path: str) -> None:
        await self._call_no_content("DELETE", path)
        self._transport.token = None
