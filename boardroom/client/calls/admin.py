"""An operator's and a moderator's routes. The client's token is a service key, or a moderator's."""

from boardroom.client.calls.base import Calls, segment
from boardroom.wire import moderation
from boardroom.wire.moderation import PlayerDetails
from boardroom.wire.players import Kind


class AdminCalls(Calls):
    async def sign_in_identity(
        self, subject: str, name: str, kind: Kind = "human"
    ) -> moderation.Identity:
        """A `play` token for one of a backend's own users. This client keeps its key."""
        body = {"subject": subject, "name": name, "kind": kind}
        path = "/v1/admin/identities"
        return await self._call(moderation.Identity, "POST", path, body=body, repeatable=True)

    async def find_players(
        self,
        search: str | None = None,
        *,
        banned: bool | None = None,
        moderators: bool | None = None,
        cursor: str | None = None,
        limit: int | None = None,
    ) -> moderation.PlayerPage:
        query = {"search": search, "banned": banned, "moderators": moderators}
        page = {"cursor": cursor, "limit": limit}
        return await self._call(
            moderation.PlayerPage, "GET", "/v1/admin/players", query=query | page
        )

    async def get_player_details(self, player_id: str) -> PlayerDetails:
        return await self._call(PlayerDetails, "GET", _player_path(player_id))

    async def rename_player(self, player_id: str, name: str) -> PlayerDetails:
        return await self._call(
            PlayerDetails, "PATCH", _player_path(player_id), body={"name": name}
        )

    async def ban_player(
        self,
        player_id: str,
        *,
        erase: bool | None = None,
        reason: str | None = None,
        seconds: int | None = None,
    ) -> PlayerDetails:
        """Refuse their tokens and resign their games. `erase` also erases their name and chat."""
        body = {"erase": erase, "reason": reason, "seconds": seconds}
        return await self._call(PlayerDetails, "POST", _player_path(player_id, "/ban"), body=body)

    async def mute_player(
        self, player_id: str, *, reason: str | None = None, seconds: int | None = None
    ) -> PlayerDetails:
        """Stop their chat, labels and changes of name."""
        body = {"reason": reason, "seconds": seconds}
        return await self._call(PlayerDetails, "POST", _player_path(player_id, "/mute"), body=body)

    async def unmute_player(self, player_id: str) -> PlayerDetails:
        return await self._call(PlayerDetails, "POST", _player_path(player_id, "/unmute"))

    async def refund_opponents(self, player_id: str) -> moderation.Refund:
        """Give back the rating that others lost in games with a player who is now banned."""
        return await self._call(moderation.Refund, "POST", _player_path(player_id, "/refund"))

    async def unban_player(self, player_id: str) -> PlayerDetails:
        return await self._call(PlayerDetails, "POST", _player_path(player_id, "/unban"))

    async def export_player(self, player_id: str) -> moderation.Export:
        return await self._call(moderation.Export, "GET", _player_path(player_id, "/export"))

    async def end_player_tokens(self, player_id: str) -> None:
        await self._call_no_content("DELETE", _player_path(player_id, "/tokens"))

    async def reset_password(self, player_id: str) -> moderation.NewPassword:
        """Give an account a random password, and end its tokens."""
        path = _player_path(player_id, "/reset-password")
        return await self._call(moderation.NewPassword, "POST", path)

    async def delete_player(self, player_id: str) -> None:
        await self._call_no_content("DELETE", _player_path(player_id))

    async def read_chat(
        self, game_id: str, *, cursor: str | None = None, limit: int | None = None
    ) -> moderation.ChatPage:
        path, query = f"/v1/admin/games/{segment(game_id)}/chat", {"cursor": cursor, "limit": limit}
        return await self._call(moderation.ChatPage, "GET", path, query=query)

    async def abort_game(self, game_id: str) -> None:
        await self._call_no_content("POST", f"/v1/admin/games/{segment(game_id)}/abort")

    async def list_reports(
        self,
        *,
        status: moderation.ReportStatus | None = None,
        cursor: str | None = None,
        limit: int | None = None,
    ) -> moderation.ReportPage:
        query = {"status": status, "cursor": cursor, "limit": limit}
        return await self._call(moderation.ReportPage, "GET", "/v1/admin/reports", query=query)

    async def close_report(self, report_id: str) -> moderation.ReportDetails:
        path = f"/v1/admin/reports/{segment(report_id)}/close"
        return await self._call(moderation.ReportDetails, "POST", path)

    async def read_admin_log(
        self, *, cursor: str | None = None, limit: int | None = None
    ) -> moderation.LogPage:
        query = {"cursor": cursor, "limit": limit}
        return await self._call(moderation.LogPage, "GET", "/v1/admin/log", query=query)


def _player_path(player_id: str, rest: str = "") -> str:
    return f"/v1/admin/players/{segment(player_id)}{rest}"
