"""Looking back on a game."""

from typing import Any

import engine
from boardroom.client.calls.base import Calls, game_path
from boardroom.client.errors import answer_error
from boardroom.wire import games, ratings
from boardroom.wire.analysis import Analysis


class ReviewCalls(Calls):
    async def get_record(self, game_id: str, *, invite: str | None = None) -> engine.Record:
        """A finished game's deck and moves, for `engine.replay`."""
        path, query = game_path(game_id, "/record"), {"invite": invite}
        answer = await self._transport.request("GET", path, query=query)
        return self._transport.parse(answer, engine.load_record)

    async def get_net_worth(self, game_id: str, *, invite: str | None = None) -> games.NetWorth:
        path = game_path(game_id, "/net-worth")
        return await self._call(games.NetWorth, "GET", path, query={"invite": invite})

    async def get_game_ratings(
        self, game_id: str, *, invite: str | None = None
    ) -> ratings.GameRatings:
        """Each seat's rating before and after a finished rated game."""
        path = game_path(game_id, "/ratings")
        return await self._call(ratings.GameRatings, "GET", path, query={"invite": invite})

    async def request_analysis(self, game_id: str) -> Analysis:
        """As a player of a finished game, have it analysed. Asking again changes nothing."""
        return await self._call(Analysis, "POST", game_path(game_id, "/analysis"), repeatable=True)

    async def get_analysis(self, game_id: str, *, invite: str | None = None) -> Analysis:
        """Its `moves` grow until its `status` is `done`."""
        path = game_path(game_id, "/analysis")
        return await self._call(Analysis, "GET", path, query={"invite": invite})

    async def get_board_svg(
        self, game_id: str, *, invite: str | None = None, at: int | None = None
    ) -> bytes:
        """A picture of the game as a spectator sees it. A `watch_invite` will do as `invite`."""
        return await self._picture(game_id, "svg", {"invite": invite, "at": at})

    async def get_board_png(
        self, game_id: str, *, invite: str | None = None, at: int | None = None
    ) -> bytes:
        """The same picture, for the chats that do not show SVG."""
        return await self._picture(game_id, "png", {"invite": invite, "at": at})

    async def _picture(self, game_id: str, ending: str, query: dict[str, Any]) -> bytes:
        path = game_path(game_id, f"/board.{ending}")
        answer = await self._transport.request("GET", path, query=query)
        if not answer.headers.get("content-type", "").startswith("image/"):  # A proxy's page.
            raise answer_error(self._transport.url, answer.status_code, {}, b"")
        return answer.content
