"""Giving a player a seat at whichever table of the right kind is waiting."""

import asyncio
from weakref import WeakValueDictionary

from app.db.database import Unavailable
from app.games.commands import create
from app.games.output.update import Update
from app.games.pipeline import DEADLINE_SECONDS, Pipeline
from app.games.service import GameService
from app.games.store.plan_commit import pool_of
from app.games.store.queries import GameStore
from app.players.tokens import Caller
from app.runtime import clock
from app.runtime.limits import Limits
from boardroom.wire.game_requests import MatchRequest, NewGame
from boardroom.wire.games import Clock
from boardroom.wire.problems import Refusal


class Matchmaking:
    def __init__(
        self,
        games: GameService,
        pipeline: Pipeline,
        store: GameStore,
        limits: Limits,
        move_seconds: int,
    ) -> None:
        self._games, self._pipeline, self._store, self._limits = games, pipeline, store, limits
        self._clock = Clock(move_seconds)
        self._turns = WeakValueDictionary[str, asyncio.Lock]()

    async def match(self, caller: Caller, request: MatchRequest) -> Update:
        """A seat at the one waiting table of this kind. A unique index allows no second."""
        self._limits.player_games.spend(caller.id)
        pool = pool_of(request.ruleset, request.seats)
        try:
            # Callers in one process take turns, or all of them would race for each next table.
            async with asyncio.timeout(DEADLINE_SECONDS):
                async with self._turns.setdefault(pool, asyncio.Lock()):
                    while not (update := await self._try(caller, request, pool)):
                        pass
        except TimeoutError:
            raise Unavailable from None
        return update

    async def _try(self, caller: Caller, request: MatchRequest, pool: str) -> Update | None:
        """None if another replica filled the table, or opened one, first."""
        if game_id := await self._store.id_in_pool(pool):
            try:
                return await self._games.join(caller, game_id)
            except Refusal as refusal:
                if refusal.code in ("game_full", "game_not_playing"):
                    return None
                raise
        table = NewGame(request.seats, request.ruleset, clock=self._clock)
        return await self._pipeline.open(
            create.new_game(table, caller, clock.now(), matchmade=True)
        )
