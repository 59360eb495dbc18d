"""Standing orders, pauses, and coming back to a seat."""

from collections.abc import Iterable

import engine
from boardroom.client.calls.base import Calls, game_path, idempotency_header
from boardroom.wire.games import Game
from boardroom.wire.orders import DisposeOrder, OrderOutcome, OrderOutcomes, Orders


class SlowGameCalls(Calls):
    async def set_orders(
        self,
        game_id: str,
        *,
        dispose: Iterable[DisposeOrder] = (),
        buy: Iterable[str] | None = None,
        move_number: int | None = None,
        invite: str | None = None,
        idempotency_key: str | None = None,
    ) -> Orders:
        """Replace the player's standing orders. `buy` has a chain for each share.

        With a `move_number`, they are refused if the game has gone past that move.
        """
        shares = [buy] if isinstance(buy, str) else buy
        body = {
            "dispose": list(map(engine.dump, dispose)),
            "buy": None if shares is None else {"shares": list(shares)},
            "move_number": move_number,
        }
        path, key = game_path(game_id, "/orders"), idempotency_header(idempotency_key)
        return await self._call(
            Orders, "PUT", path, body=body, query={"invite": invite}, headers=key, repeatable=True
        )

    async def get_orders(self, game_id: str, *, invite: str | None = None) -> Orders:
        path = game_path(game_id, "/orders")
        return await self._call(Orders, "GET", path, query={"invite": invite})

    async def delete_orders(self, game_id: str, *, invite: str | None = None) -> None:
        path, query = game_path(game_id, "/orders"), {"invite": invite}
        await self._call_no_content("DELETE", path, query=query, repeatable=True)

    async def list_order_outcomes(
        self, game_id: str, *, invite: str | None = None
    ) -> tuple[OrderOutcome, ...]:
        """What became of the player's latest orders, oldest first."""
        path = game_path(game_id, "/orders/outcomes")
        return (await self._call(OrderOutcomes, "GET", path, query={"invite": invite})).items

    async def pause_game(self, game_id: str, seconds: int, *, invite: str | None = None) -> Game:
        """Ask for a pause. It begins once every player has asked."""
        body = {"seconds": seconds}
        return await self._at_table(game_id, "/pause", invite, body=body, repeatable=True)

    async def resume_game(self, game_id: str, *, invite: str | None = None) -> Game:
        """Ask to end the pause early or, if it has not begun, withdraw the request for it."""
        return await self._at_table(game_id, "/resume", invite, repeatable=True)

    async def return_to_game(self, game_id: str, *, invite: str | None = None) -> Game:
        """Take back a seat that the clock resigned."""
        return await self._at_table(game_id, "/return", invite, repeatable=True)
