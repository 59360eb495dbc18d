"""Standing orders: moves that a player chooses ahead of time."""

from dataclasses import dataclass
from typing import Annotated, Literal, TypeAlias

from pydantic import Field

from boardroom.wire.games import Count, Move
from engine.internal import CHAIN_COUNT, SHARES_PER_TURN, Keyword

Disposal = Literal["sell", "keep", "trade", "trade_and_keep"]
Fate = Literal["used", "other_survivor", "illegal", "can_end_game", "buy_skipped", "overtaken"]

ChainId: TypeAlias = Annotated[Keyword[str], Field(examples=["toro"])]


@dataclass(frozen=True, slots=True)
class DisposeOrder:
    """What to do with a chain's shares, if it is taken over."""

    chain: ChainId
    do: Keyword[Disposal]
    """`trade` trades as many as can be and sells the rest. `trade_and_keep` keeps the rest."""
    survivor: ChainId | None = None
    """The order holds only if this chain survives."""


@dataclass(frozen=True, slots=True)
class BuyOrder:
    """What to buy at the seat's next Buy."""

    shares: Annotated[tuple[ChainId, ...], Field(max_length=SHARES_PER_TURN)]
    """A chain for each share. An empty list buys nothing."""


@dataclass(frozen=True, slots=True)
class NewOrders:
    """Standing orders, in the place of all that the caller has in this game."""

    dispose: Annotated[tuple[DisposeOrder, ...], Field(max_length=CHAIN_COUNT**2)] | None = None
    """The first that fits is used."""
    buy: BuyOrder | None = None
    move_number: Count | None = None
    """If given, they are refused with `stale_move` unless the game awaits this move. So orders that
    were read and then edited cannot bring back one that has been used meanwhile."""


@dataclass(frozen=True, slots=True)
class Orders:
    """The caller's standing orders that are yet to be used."""

    dispose: tuple[DisposeOrder, ...] = ()
    buy: BuyOrder | None = None


@dataclass(frozen=True, slots=True)
class OrderOutcome:
    """What became of an order."""

    move_number: int
    """That of the move that it made, or that was awaited when it was dropped."""
    fate: Fate
    """Any but `used` means that it was dropped: another chain survived; not all of the purchase was
    legal; the player could have declared the game over; they could buy nothing at all; or a move of
    their own came first."""
    chain: str | None
    """The chain that was taken over; null for an order to buy."""
    move: Move | None
    """The move that it made."""


@dataclass(frozen=True, slots=True)
class OrderOutcomes:
    """What became of the caller's latest orders in a game that is in play, oldest first."""

    items: tuple[OrderOutcome, ...]


@dataclass(frozen=True, slots=True)
class GameOrders:
    """A player's standing orders in one game."""

    game: str
    orders: Orders
