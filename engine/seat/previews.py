"""What each legal move would cost or bring its mover."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from engine.events import ChainFounded, SharesBought, SharesDisposed
from engine.moves import Move
from engine.state import State
from engine.turn.apply import apply
from engine.turn.legal import legal_moves


@dataclass(frozen=True, slots=True)
class Preview:
    """A move's own change to its mover's holdings.

    Bonuses and the final scoring are left out, since they depend on what others hold.
    """

    move: Move = field(metadata={"discriminator": "type"})
    cash: int
    """Dollars gained, or spent if negative."""
    shares: Mapping[str, int] = field(hash=False)
    """Shares gained or lost, for the chains that change."""
    price: int | None
    """The share price of the chain that the move founds."""


def previews(state: State) -> tuple[Preview, ...]:
    """One preview for each legal move, in the same order."""
    return tuple(_preview(state, move) for move in legal_moves(state))


def _preview(state: State, move: Move) -> Preview:
    cash, shares, price = 0, Counter[str](), None
    for event in apply(state, move)[1]:
        if isinstance(event, ChainFounded | SharesBought | SharesDisposed):
            for transfer in event.transfers:
                cash += transfer.cash
                shares[transfer.chain] += transfer.shares
        if isinstance(event, ChainFounded):
            price = event.price
    return Preview(move, cash, dict(shares), price)
