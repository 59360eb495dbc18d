"""Guests, accounts, profiles and ratings."""

from typing import Literal

from boardroom.client.calls.base import Calls, segment
from boardroom.wire import players, presence, ratings


class PlayerCalls(Calls):
    async def sign_up(
        self, name: str, kind: players.Kind = "human", *, code: str | None = None
    ) -> players.SignedUp:
        """Create a guest, as whom the client then acts. Some sites ask for a `code`."""
        body = {"name": name, "kind": kind, "code": code}
        guest = await self._call(players.SignedUp, "POST", "/v1/players", body=body)
        self._transport.token = guest.token
        return guest

    async def log_in(
        self, username: str, password: str, *, scope: Literal["full", "play"] | None = None
    ) -> players.Token:
        """Get a new token for an account. The client then acts as that account."""
        body = {"username": username, "password": password, "scope": scope}
        granted = await self._call(players.Token, "POST", "/v1/tokens", body=body)
        self._transport.token = granted.token
        return granted

    async def log_out(self) -> None:
        """End the client's token, on open sockets too."""
        await self._end_token("/v1/tokens/current")

    async def get_me(self) -> players.Me:
        return await self._call(players.Me, "GET", "/v1/me")

    async def update_me(
        self, *, name: str | None = None, username: str | None = None, password: str | None = None
    ) -> players.Me:
        """A guest becomes an account by giving a username and a password."""
        body = {"name": name, "username": username, "password": password}
        return await self._call(players.Me, "PATCH", "/v1/me", body=body, repeatable=True)

    async def delete_me(self) -> None:
        """Resign every game, end every token, and erase the player's names and chat."""
        await self._end_token("/v1/me")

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

    async def _end_token(self, path: str) -> None:
        await self._call_for_nothing("DELETE", path)
        self._transport.token = None
