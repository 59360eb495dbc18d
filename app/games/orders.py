"""A game's standing orders, and the move that they give. They are their players' secret."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

import engine
from boardroom.wire.orders import Disposal, Fate, OrderOutcome, Orders


class SeatOrders(NamedTuple):
    standing: Orders = Orders()
    outcomes: tuple[OrderOutcome, ...] = ()
    request: tuple[str, str] | None = None
    """The idempotency key and the digest of the last request that came with a key."""


class OrderBook(NamedTuple):
    """It is stored beside the game's stream, so changing it makes no event."""

    version: int = 0
    """A commit checks this as it does `seq`, so no change is decided on outdated orders."""
    by_seat: Mapping[int, SeatOrders] = MappingProxyType({})

    def of(self, seat: int) -> SeatOrders:
        return self.by_seat.get(seat, SeatOrders())


NO_ORDERS = OrderBook()


class Answer(NamedTuple):
    """What a seat's orders say to the decision that it faces."""

    fate: Fate
    chain: str | None = None
    """The defunct chain, if the decision is a disposal."""
    move: engine.Move | None = None
    """None if the orders do not fit."""


def answer(state: engine.State, orders: Orders) -> Answer | None:
    """For the seat to act. None if it has no order about this decision."""
    if state.phase == "buy" and orders.buy:
        legal, move = engine.legal_moves(state), engine.Buy(orders.buy.shares)
        if engine.Buy(end_game=True) in legal:
            return Answer("can_end_game")
        return Answer("used", move=move) if move in legal else Answer("illegal")
    if state.phase == "dispose" and orders.dispose:
        merger = engine.view(state, None).merger
        assert merger is not None
        about = [order for order in orders.dispose if order.chain == merger.defunct]
        for order in about:
            if order.survivor in (None, merger.survivor):
                return Answer("used", merger.defunct, _disposal(state, order.do))
        return Answer("other_survivor", merger.defunct) if about else None
    return None


def _disposal(state: engine.State, do: Disposal) -> engine.Dispose:
    legal = [move for move in engine.legal_moves(state) if isinstance(move, engine.Dispose)]
    trade = max(move.trade for move in legal) if do in ("trade", "trade_and_keep") else 0
    rest = max(move.sell for move in legal if move.trade == trade)
    return engine.Dispose(rest if do in ("sell", "trade") else 0, trade)
