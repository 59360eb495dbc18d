"""How much each rule of thumb counts. `benchmarks/bots_tuning.py` finds the figures by self-play.

The rules give each choice a rough worth in dollars. A weight named `..._early` is scaled by the
part of the game that is left, and one named `..._thrift` by how dear cash is to the seat.
"""

from dataclasses import dataclass


@dataclass(slots=True)
class Prospect:
    """How a chain with one outlook is regarded."""

    # Buying a share: the bonus that it wins, how far the price may rise, and the cash it ties up.
    gain_now: float
    gain_soon: float
    gain_late: float
    rise_early: float
    share: float
    share_early: float
    price_early: float
    price_thrift: float
    # Extending the chain, which helps its leaders but puts off their payday.
    extend: float
    extend_lead: float
    extend_thrift: float


@dataclass(slots=True)
class Weights:
    prospects: tuple[Prospect, ...]
    """By outlook."""

    # How dear cash is.
    thrift: float
    thrift_broke: float
    cushion: float
    # Buying.
    buy_small: float
    buy_largest: float
    buy_hunter: float
    buy_scarce: float
    buy_unopposed: float
    # Placing a tile that merges nothing.
    pair: float
    found: float
    found_early: float
    found_thrift: float
    extend_cheap: float
    extend_wanted: float
    # Merging.
    merge: float
    merge_early: float
    merge_bonus: float
    merge_bonus_early: float
    merge_bonus_later: float
    merge_lead: float
    merge_thrift: float
    merge_wanted: float
    merge_growth: float
    # Picking the chain to found.
    pick_claim: float
    pick_lead: float
    pick_price: float
    pick_price_early: float
    pick_price_thrift: float
    # Disposing.
    sell_thrift: float
    trade: float
    trade_early: float
    trade_share_early: float
    trade_unsafe: float
    trade_claim: float
    trade_claim_late: float
    keep_until: float
    keep_share: float
    keep_price: float
    keep_claim: float
    keep_crowd: float
