"""Paying a chain's bonuses, in a merger or at the end."""

from engine.draft import Draft
from engine.events import BonusesPaid
from engine.prices import MAJORITY, MINORITY, bonuses


def pay_bonuses(game: Draft, chain: int, *, final: bool) -> tuple[int, ...]:
    """Returns what each seat was paid."""
    holdings, price = game.holdings(chain), game.board.prices[chain]
    paid = bonuses(holdings, price, game.rules.options.split)
    transfers = [game.transfer(seat, chain, cash) for seat, cash in enumerate(paid) if cash]
    game.events.append(
        BonusesPaid(
            chain=game.rules.chains[chain],
            final=final,
            size=game.board.sizes[chain],
            majority_bonus=MAJORITY * price,
            minority_bonus=MINORITY * price,
            holdings=holdings,
            transfers=tuple(transfers),
        )
    )
    return paid
