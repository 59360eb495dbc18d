"""Other players: their profiles and ratings, and blocking or reporting them."""

from boardroom.client.calls.base import Calls, segment
from boardroom.wire import players, presence, ratings
from boardroom.wire.moderation import Report


class PlayerCalls(Calls):
    async def get_player(self, player_id: str) -> players.Profile:
        return await self._call(players.Profile, "GET", f"/v1/players/{segment(player_id)}")

    async def get_leaderboard(
        self, kind: players.Kind = "human", *, cursor: str | None = None, limit: int | None = None
    ) -> players.Leaderboard:
        query = {"kind": kind, "cursor": cursor, "limit": limit}
        return await self._call(players.Leaderboard, "GET", "/v1/leaderboard", query=query)

    async def list_rating_changes(
        self, player_id: str, *, cursor: str | None = None, limit: int | None = None
    ) -> ratings.RatingHistory:
        """A page of what rated games did to a player's rating, newest first."""
        path, query = (
            f"/v1/players/{segment(player_id)}/ratings",
            {"cursor": cursor, "limit": limit},
        )
        return await self._call(ratings.RatingHistory, "GET", path, query=query)

    async def list_online_bots(
        self, *, cursor: str | None = None, limit: int | None = None
    ) -> presence.OnlineBots:
        """A page of the players of kind `bot` who are connected, and take invitations."""
        query = {"cursor": cursor, "limit": limit}
        return await self._call(presence.OnlineBots, "GET", "/v1/bots/online", query=query)

    async def list_blocks(self) -> tuple[players.Player, ...]:
        return (await self._call(players.Blocks, "GET", "/v1/me/blocks")).items

    async def block_player(self, player_id: str) -> None:
        """The client's player gets no invitation, match or chat from them, nor hosts them."""
        path = f"/v1/me/blocks/{segment(player_id)}"
        await self._call_no_content("PUT", path, repeatable=True)

    async def unblock_player(self, player_id: str) -> None:
        path = f"/v1/me/blocks/{segment(player_id)}"
        await self._call_no_content("DELETE", path, repeatable=True)

    async def report_player(self, player: str, reason: str, *, game: str | None = None) -> Report:
        """Tell the moderators of the player with this id."""
        body = {"player": player, "reason": reason, "game": game}
        return await self._call(Report, "POST", "/v1/reports", body=body)
