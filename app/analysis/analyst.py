"""The job that works out an analysis, a move at a time, in the search processes' spare time."""

import json
import time
from functools import partial

from app.analysis.store import AnalysisStore, Stored
from app.games.background.search_pool import SearchPool
from app.games.history import History
from app.runtime import metrics
from boardroom.analysis import MoveAnalysis, analyse_move
from boardroom.wire.problems import Refusal
from engine import Record, to_json

_SECONDS_BETWEEN_SAVES = 1


class Analyst:
    def __init__(self, store: AnalysisStore, history: History, search_pool: SearchPool) -> None:
        self._store, self._history, self._search_pool = store, history, search_pool

    async def analyse(self, game_id: str) -> None:
        """It goes on from the last move that was saved, by whichever replica."""
        stored = await self._store.find(game_id)
        if stored and stored.status != "done" and (record := await self._record(game_id)):
            moves, save_at = json.loads(stored.moves), time.monotonic()
            while len(moves) < len(record.moves):
                if time.monotonic() >= save_at:
                    await self._store.save(game_id, Stored("running", to_json(moves).decode()))
                    save_at = time.monotonic() + _SECONDS_BETWEEN_SAVES
                moves.append(await self._judge(record, len(moves)))
            await self._store.save(game_id, Stored("done", to_json(moves).decode()))

    async def _record(self, game_id: str) -> Record | None:
        try:
            return await self._history.any_record(game_id)
        except Refusal as refusal:
            if refusal.code == "game_not_found":  # It has been pruned.
                return None
            raise

    async def _judge(self, record: Record, number: int) -> MoveAnalysis:
        found = await self._search_pool.in_spare_time(partial(analyse_move, record, number))
        if isinstance(found, str):
            # The pool has logged the cause.
            raise Refusal("unavailable", f"the search process gave no analysis: {found}")
        metrics.analysed_moves.inc()
        return found
