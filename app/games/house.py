"""Making the house bots' moves."""

import engine
from app.games import play
from app.games.game import Game
from app.games.path import Path
from app.tasks import Tasks
from boardroom.bots.house import HOUSE_BOTS


class House:
    def __init__(self, path: Path, tasks: Tasks) -> None:
        self._path, self._tasks = path, tasks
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
        move = HOUSE_BOTS[game.bot_to_act].choose(engine.knowledge(state, state.to_act))
        await self._path.change(
            game.id, lambda latest, now: play.bots_move(latest, now, state.move_number, move)
        )
