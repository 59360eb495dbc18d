"""Making the house bots' moves."""

import asyncio
import logging

import engine
from app.games.background.search_pool import SearchPool
from app.games.commands import play
from app.games.game import STAND_IN, Game
from app.games.pipeline import Pipeline
from app.runtime import metrics
from app.runtime.limits import Rate
from app.runtime.tasks import Tasks
from boardroom.bots.house import HOUSE_BOTS, checked_move

log = logging.getLogger(__name__)


class HouseBots:
    """Their work is shared fairly among the players who set up their games."""

    def __init__(
        self, pipeline: Pipeline, search_pool: SearchPool, pace: Rate, tasks: Tasks
    ) -> None:
        self._pipeline, self._search_pool = pipeline, search_pool
        self._pace, self._tasks = pace, tasks
        self._thinking: dict[str, int] = {}
        """The number of the move that is being made, by game."""
        self._closed = False

    def is_thinking(self, game_id: str) -> bool:
        return game_id in self._thinking

    def take_turn(self, game: Game) -> None:
        """Start on a house bot's move. If that fails, the game falls due and is tried again."""
        assert game.state is not None
        if self._thinking.get(game.id) != game.state.move_number and not self._closed:
            self._thinking[game.id] = game.state.move_number
            self._tasks.spawn(self._move(game, game.state))

    def close(self) -> None:
        """Leave further moves to the other replicas, or to the next start."""
        self._closed = True

    async def _move(self, game: Game, state: engine.State) -> None:
        assert state.to_act is not None
        try:
            if seconds := self._pace.reserve(_owner(game)):
                await asyncio.sleep(seconds)
            move = await self._choose(game, engine.knowledge(state, state.to_act))
            await self._pipeline.change(
                game.id, lambda latest, now: play.bots_move(latest, now, state.move_number, move)
            )
        finally:
            if self._thinking.get(game.id) == state.move_number:
                del self._thinking[game.id]

    async def _choose(self, game: Game, known: engine.Knowledge) -> engine.Move:
        if len(known.legal_moves) == 1:
            return known.legal_moves[0]
        stand_in = HOUSE_BOTS[STAND_IN]
        bot = HOUSE_BOTS[game.bot_to_act or STAND_IN]
        if bot.search is None:
            return checked_move(bot.choose, known)
        found = await self._search_pool.move(bot.search, known, _owner(game))
        outcome = found if isinstance(found, str) else "done"
        metrics.searches.labels(outcome).inc()
        log.debug("search", extra={"facts": {"game": game.id, "outcome": outcome}})
        return checked_move(stand_in.choose, known) if isinstance(found, str) else found


def _owner(game: Game) -> str:
    return game.host or game.id
