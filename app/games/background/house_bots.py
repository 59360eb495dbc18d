"""Making the house bots' moves."""

import engine
from app.games.background.search_pool import SearchPool
from app.games.commands import play
from app.games.game import STAND_IN, Game
from app.games.pipeline import Pipeline
from app.runtime.tasks import Tasks
from boardroom.bots.house import HOUSE_BOTS, checked_move


class HouseBots:
    def __init__(self, pipeline: Pipeline, search_pool: SearchPool, tasks: Tasks) -> None:
        self._pipeline, self._search_pool, self._tasks = pipeline, search_pool, tasks
        self._thinking: set[tuple[str, int]] = set()
        self._closed = False

    def take_turn(self, game: Game) -> None:
        """Start on a house bot's move. If that fails, the game falls due and is tried again."""
        assert game.state is not None
        turn = (game.id, game.state.move_number)
        if turn not in self._thinking and not self._closed:
            self._thinking.add(turn)
            moving = self._tasks.spawn(self._move(game, game.state))
            moving.add_done_callback(lambda _: self._thinking.discard(turn))

    def close(self) -> None:
        """Leave further moves to the other replicas, or to the next start."""
        self._closed = True

    async def _move(self, game: Game, state: engine.State) -> None:
        assert game.bot_to_act is not None
        assert state.to_act is not None
        move = await self._choose(game.bot_to_act, engine.knowledge(state, state.to_act))
        await self._pipeline.change(
            game.id, lambda latest, now: play.bots_move(latest, now, state.move_number, move)
        )

    async def _choose(self, name: str, known: engine.Knowledge) -> engine.Move:
        if len(known.legal_moves) == 1:
            return known.legal_moves[0]
        stand_in = HOUSE_BOTS[STAND_IN]
        bot = HOUSE_BOTS.get(name, stand_in)  # A newer replica may have seated one that we lack.
        if bot.search is None:
            return checked_move(bot.choose, known)
        found = await self._search_pool.move(bot.search, known)
        return found or checked_move(stand_in.choose, known)
