"""Giving a player a seat at a waiting table that suits them, or at a new one."""

import asyncio
from functools import partial
from itertools import count
from weakref import WeakValueDictionary

from app.db.database import Unavailable
from app.games.commands import create, matching, seating
from app.games.game import Game
from app.games.idempotency import check_is_the_same, receipt_for
from app.games.loader import GameLoader
from app.games.output.update import Update
from app.games.pipeline import DEADLINE_SECONDS, Pipeline
from app.games.store.matches import MatchStore
from app.games.store.rows import DAILY_POOLS, Extras, Receipt
from app.players.tokens import Caller
from app.runtime import clock
from app.runtime.limits import Limits
from boardroom.wire.game_requests import MatchRequest
from boardroom.wire.problems import Refusal

_NOT_FOR_THEM = ("wrong_kind", "blocked")
_TOO_LATE = ("game_full", "game_not_playing", "idempotency_key_reused")


class Matchmaking:
    """A pool has a second table only for those who cannot sit at its first. Each table has a name
    in its pool, and a unique index on those stops two replicas from opening one each."""

    def __init__(
        self,
        pipeline: Pipeline,
        loader: GameLoader,
        store: MatchStore,
        limits: Limits,
        move_seconds: int,
    ) -> None:
        self._pipeline, self._loader, self._store, self._limits = pipeline, loader, store, limits
        self._move_seconds = move_seconds
        self._turns = WeakValueDictionary[str, asyncio.Lock]()

    async def match(self, caller: Caller, request: MatchRequest, key: str | None = None) -> Update:
        self._limits.player_games.spend(caller.id)
        seating.check_may_play_rated(caller, rated=request.rated)
        pace = DAILY_POOLS if request.pace == "daily" else ""
        pool = f"{pace}{'rated/' * request.rated}{request.ruleset}/{request.seats}"
        receipt = receipt_for(caller.id, key, request) if key else None
        # Callers in one process take turns, or all of them would race for each next table.
        turn = self._turns.setdefault(pool, asyncio.Lock())
        try:
            async with asyncio.timeout(DEADLINE_SECONDS), turn:
                while True:
                    if receipt and (earlier := await self._store.receipt(receipt.key)):
                        check_is_the_same(receipt, earlier.digest)
                        game, _ = await self._loader.load(earlier.game_id)
                        return await self._pipeline.already_done(Update(game))
                    try:
                        if update := await self._try(caller, request, pool, receipt):
                            return update
                    except Refusal as refusal:
                        if refusal.code not in _TOO_LATE:
                            raise
        except TimeoutError:
            raise Unavailable from None

    async def _try(
        self, caller: Caller, request: MatchRequest, pool: str, receipt: Receipt | None
    ) -> Update | None:
        """None if another replica opened a table first."""
        waiting = await self._store.waiting(pool)
        join = partial(seating.join, caller=caller, opponents=request.opponents)
        for game in await self._best_first(list(waiting.values()), caller, rated=request.rated):
            try:
                update = await self._pipeline.change(game.id, join, extras=Extras(receipt=receipt))
            except Refusal as refusal:
                if refusal.code in _NOT_FOR_THEM:
                    continue
                raise
            if receipt and not update.changes:
                await self._store.keep(receipt, game.id)
            return update
        names = (f"{pool}#{number}" if number else pool for number in count())
        extras = Extras(pool=next(name for name in names if name not in waiting), receipt=receipt)
        table = create.new_match(request, self._move_seconds, caller, clock.now())
        return await self._pipeline.open(table, extras)

    async def _best_first(self, ids: list[str], caller: Caller, *, rated: bool) -> list[Game]:
        tables = await self._loader.load_all(ids)
        players = {caller.id, *(seat.player for game in tables for seat in game.seats)}
        shunned = await self._store.shunned(caller.id, players) if tables else set()
        tables = [
            game
            for game in tables
            if game.seat_of(caller.id) is not None
            or shunned.isdisjoint(seat.player for seat in game.seats)
        ]
        ratings = await self._store.ratings(players) if rated and tables[1:] else {}
        return matching.best_first(tables, caller.id, ratings)
