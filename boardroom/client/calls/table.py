"""Seats, invitations, chat and rematches."""

from collections.abc import Iterable

from boardroom.client.calls.base import Calls, game_path, segment
from boardroom.client.parsing import read_entry
from boardroom.wire.events import Entry
from boardroom.wire.games import Game
from boardroom.wire.presence import Presence
from boardroom.wire.table_events import DeclineReason


class TableCalls(Calls):
    async def join_game(
        self, game_id: str, *, invite: str | None = None, min_seats: int | None = None
    ) -> Game:
        """With `min_seats`, the host cannot start the game early with fewer players."""
        body = {"min_seats": min_seats}
        return await self._at_table(game_id, "/join", invite, body=body, repeatable=True)

    async def leave_game(
        self, game_id: str, *, invite: str | None = None, reason: DeclineReason | None = None
    ) -> Game:
        """Free a waiting seat, or decline a held one. A seat in play is kept, and this raises."""
        return await self._at_table(game_id, "/leave", invite, body={"reason": reason})

    async def resign_game(self, game_id: str, *, invite: str | None = None) -> Game:
        """Give up a game in play, for good."""
        return await self._at_table(game_id, "/resign", invite, repeatable=True)

    async def start_game(self, game_id: str, *, invite: str | None = None) -> Game:
        """As the host, start with the two or more who are there."""
        return await self._at_table(game_id, "/start", invite)

    async def arrange_seats(
        self, game_id: str, players: Iterable[str | None], *, invite: str | None = None
    ) -> Game:
        """As the host, seat the players with these ids in this order. None leaves a seat free."""
        path, body = game_path(game_id, "/seats"), {"players": list(players)}
        query = {"invite": invite}
        return await self._call(Game, "PUT", path, body=body, query=query, repeatable=True)

    async def cancel_game(self, game_id: str, *, invite: str | None = None) -> Game:
        return await self._at_table(game_id, "/cancel", invite)

    async def add_bot(self, game_id: str, name: str, *, invite: str | None = None) -> Game:
        return await self._at_table(game_id, "/bots", invite, body={"name": name})

    async def remove_player(
        self, game_id: str, player_id: str, *, invite: str | None = None
    ) -> Game:
        path = game_path(game_id, f"/players/{segment(player_id)}")
        return await self._call(Game, "DELETE", path, query={"invite": invite})

    async def chat(self, game_id: str, text: str, *, invite: str | None = None) -> Entry:
        path, query = game_path(game_id, "/chat"), {"invite": invite}
        answer = await self._transport.request("POST", path, body={"text": text}, query=query)
        return self._transport.parse(answer, read_entry)

    async def rematch(self, game_id: str, *, invite: str | None = None) -> Game:
        """Take the player's seat in the game that follows this one."""
        return await self._at_table(game_id, "/rematch", invite, repeatable=True)

    async def invite_player(self, game_id: str, player: str, *, invite: str | None = None) -> Game:
        """As the host, hold a free or declined seat for the player with this id."""
        return await self._at_table(game_id, "/invitations", invite, body={"player": player})

    async def fill_with_bots(self, game_id: str, *, invite: str | None = None) -> Game:
        """At a matchmade table, agree that house bots take the free seats."""
        return await self._at_table(game_id, "/fill", invite, repeatable=True)

    async def get_presence(self, game_id: str, *, invite: str | None = None) -> Presence:
        """Which seats' players are online."""
        path = game_path(game_id, "/presence")
        return await self._call(Presence, "GET", path, query={"invite": invite})
