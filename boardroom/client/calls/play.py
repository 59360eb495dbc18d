"""Reading a game and moving in it."""

from collections.abc import AsyncIterator, Sequence

import engine
from boardroom.client.calls.base import Calls, game_path
from boardroom.client.seat_knowledge import knowledge_of
from boardroom.wire import games
from boardroom.wire.events import Entry, EventPage
from boardroom.wire.games import Game


class PlayCalls(Calls):
    async def get_game(
        self,
        game_id: str,
        *,
        invite: str | None = None,
        at: int | None = None,
        previews: bool | None = None,
    ) -> Game:
        """The game now, or as it stood when it awaited move number `at`."""
        query = {"invite": invite, "at": at, "previews": previews}
        return await self._call(Game, "GET", game_path(game_id), query=query)

    async def make_move(
        self, game_id: str, move_number: int, move: engine.Move, *, invite: str | None = None
    ) -> games.MoveResult:
        """Return once the move is committed. Making the same call again is always safe."""
        body = {"move_number": move_number, "move": engine.dump(move)}
        path, query = game_path(game_id, "/moves"), {"invite": invite}
        return await self._call(
            games.MoveResult, "POST", path, body=body, query=query, repeatable=True
        )

    async def what_if(
        self,
        game_id: str,
        move_number: int,
        moves: Sequence[engine.Move],
        *,
        invite: str | None = None,
        previews: bool | None = None,
    ) -> games.WhatIf:
        """The game as it would be after these moves of the player's own. Nothing is stored."""
        body = {"move_number": move_number, "moves": [engine.dump(move) for move in moves]}
        path, query = game_path(game_id, "/what-if"), {"invite": invite, "previews": previews}
        return await self._call(games.WhatIf, "POST", path, body=body, query=query, repeatable=True)

    async def list_events(
        self, game_id: str, after: int = 0, *, wait: float = 0, invite: str | None = None
    ) -> EventPage:
        """A page of the events after a `seq`. With no news, wait so many seconds for some."""
        path = game_path(game_id, "/events")
        query = {"after": after, "wait": wait, "invite": invite}
        return await self._call(EventPage, "GET", path, query=query, wait=wait)

    async def all_events(
        self, game_id: str, after: int = 0, *, invite: str | None = None
    ) -> AsyncIterator[Entry]:
        """Every event so far after a `seq`, however many pages that takes."""
        while True:
            page = await self.list_events(game_id, after, invite=invite)
            for entry in page.events:
                yield entry
            if not (page.has_more and page.events):
                return
            after = page.events[-1].stamp.seq

    async def knowledge(self, game_id: str, *, at: int | None = None) -> engine.Knowledge:
        """What the player's seat knows now, or knew at a move: the argument that its bot gets."""
        game = await self.get_game(game_id, at=at)
        return knowledge_of(game, [entry async for entry in self.all_events(game_id)])
