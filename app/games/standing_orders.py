"""Reading and giving standing orders, and playing one as soon as its decision comes."""

from functools import partial

from app.games.commands import ordering
from app.games.commands.outages import KnownOutages
from app.games.game import Game
from app.games.idempotency import receipt_for
from app.games.loader import GameLoader
from app.games.orders import SeatOrders
from app.games.output.secret_filter import orders_for
from app.games.pipeline import Pipeline
from app.players.tokens import Caller
from app.runtime.limits import Limits
from app.runtime.tasks import Tasks
from boardroom.wire.orders import NewOrders, Orders


class StandingOrders:
    def __init__(
        self,
        pipeline: Pipeline,
        loader: GameLoader,
        outages: KnownOutages,
        limits: Limits,
        tasks: Tasks,
    ) -> None:
        self._pipeline, self._loader, self._outages, self._tasks = pipeline, loader, outages, tasks
        self._rate = limits.rate("changes to your orders", 300, 300)

    async def read(self, caller: Caller, game_id: str, invite: str | None) -> SeatOrders:
        game, _ = await self._loader.load(game_id)
        return orders_for(game, game.own_seat(caller.id, invite))

    async def give(
        self,
        caller: Caller,
        game_id: str,
        new: NewOrders,
        invite: str | None,
        key: str | None = None,
    ) -> Orders:
        self._rate.spend(caller.id)
        request = receipt_for(caller.id, key, new) if key else None
        give = partial(ordering.give, player=caller.id, new=new, invite=invite, request=request)
        game = (await self._pipeline.change(game_id, give)).game
        return orders_for(game, game.seat_of(caller.id)).standing

    def play_now(self, game: Game) -> None:
        """If this fails, the game falls due, and any replica plays the order."""
        self._tasks.spawn(self._play(game.id))

    async def _play(self, game_id: str) -> None:
        await self._pipeline.change(
            game_id,
            lambda game, now: ordering.play_order(game, now, self._outages.up_to(now)),
            has_caller=False,
        )
