"""An operator's powers over players. The routes and the commands both call these."""

import secrets
from dataclasses import replace

from app.moderation.directory import Directory
from app.moderation.store.refunds import RefundStore
from app.players.accounts import Accounts
from app.players.auth import Admin
from boardroom.wire.moderation import Ban, Mute, PlayerDetails, Refund
from boardroom.wire.problems import Refusal
from boardroom.wire.text import checked_name


class PlayerModeration:
    """A player is named by id or by username. An act returns them as it leaves them."""

    def __init__(self, directory: Directory, accounts: Accounts, refunds: RefundStore) -> None:
        self._directory, self._accounts, self._refunds = directory, accounts, refunds

    async def rename(self, admin: Admin, player: str, name: str) -> PlayerDetails:
        name = checked_name(name)
        found = await self._directory.to_act_on(admin, player)
        await self._accounts.rename(admin.act("rename", found.id), name)
        return replace(found, name=name)

    async def ban(self, admin: Admin, player: str, ban: Ban) -> PlayerDetails:
        """Give up their seats, and refuse their tokens and log-ins."""
        found = await self._directory.to_act_on(admin, player)
        await self._accounts.ban(admin.act("ban_and_erase" if ban.erase else "ban", found.id), ban)
        return await self._directory.find(admin, found.id)

    async def mute(self, admin: Admin, player: str, mute: Mute) -> PlayerDetails:
        found = await self._directory.to_act_on(admin, player)
        await self._accounts.mute(admin.act("mute", found.id), mute)
        return await self._directory.find(admin, found.id)

    async def unmute(self, admin: Admin, player: str) -> PlayerDetails:
        found = await self._directory.to_act_on(admin, player)
        await self._accounts.unmute(admin.act("unmute", found.id))
        return replace(found, mute=None)

    async def refund(self, admin: Admin, player: str) -> Refund:
        found = await self._directory.to_act_on(admin, player)
        if found.ban is None:
            raise Refusal("not_banned", "ban a cheat before you give their opponents' losses back")
        return await self._refunds.refund(admin.act("refund", found.id))

    async def unban(self, admin: Admin, player: str) -> PlayerDetails:
        """For a player who has since been deleted, this frees their username or subject."""
        if deleted := await self._directory.deleted_while_banned(player):
            await self._accounts.lift_kept_ban(admin.act("unban", deleted.id))
            return deleted
        found = await self._directory.to_act_on(admin, player)
        await self._accounts.unban(admin.act("unban", found.id))
        return replace(found, standing="active", ban=None)

    async def delete(self, admin: Admin, player: str) -> PlayerDetails:
        """Returns them as they were."""
        found = await self._directory.to_act_on(admin, player)
        await self._accounts.delete(admin.act("delete", found.id))
        return found

    async def end_tokens(self, admin: Admin, player: str) -> PlayerDetails:
        found = await self._directory.to_act_on(admin, player)
        await self._accounts.end_tokens(found.id, "operator", act=admin.act("end_tokens", found.id))
        return found

    async def reset_password(self, admin: Admin, player: str) -> str:
        """Returns the new password. The account's tokens end."""
        found, password = await self._directory.to_act_on(admin, player), secrets.token_urlsafe(12)
        if found.username is None:
            what = "an outside identity" if found.subject else "a guest"
            raise Refusal("account_required", f"{found.id} is {what}, and has no password")
        await self._accounts.reset_password(admin.act("reset_password", found.id), password)
        return password

    async def set_moderator(self, admin: Admin, player: str, *, moderator: bool) -> PlayerDetails:
        found = await self._directory.to_act_on(admin, player)
        if moderator and not (found.username or found.subject):
            raise Refusal("account_required", f"{found.id} is a guest; a moderator is an account")
        act = admin.act("promote" if moderator else "demote", found.id)
        await self._accounts.set_moderator(act, moderator)
        return replace(found, moderator=moderator)
