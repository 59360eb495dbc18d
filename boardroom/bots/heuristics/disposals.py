"""Rules of thumb for the shares of a defunct chain."""

from collections.abc import Sequence

from boardroom.bots.heuristics.expected_bonus import LATE, SOON, claim, others_of
from boardroom.bots.heuristics.purchases import thrift_of
from boardroom.bots.heuristics.weights import Weights
from boardroom.bots.position import Position
from engine.internal import CHAIN_COUNT, PRICES, SAFE_SIZE


def pick_disposal(
    game: Position, weights: Weights, defunct: int, survivor: int, holders: Sequence[int]
) -> tuple[int, int]:
    """How many shares the first of `holders` sells, and trades. The rest have yet to decide."""
    seat, left = holders[0], game.time_left()
    held = game.held[defunct][seat]
    sale = game.prices[defunct] * (
        1 + weights.sell_thrift * thrift_of(game.cash[seat], left, weights)
    )
    pairs = _pairs_to_trade(game, seat, weights, defunct, survivor, sale)
    kept = _shares_to_keep(game, weights, defunct, holders, held - 2 * pairs, sale)
    return held - 2 * pairs - kept, 2 * pairs


def _pairs_to_trade(
    game: Position, seat: int, weights: Weights, defunct: int, survivor: int, sale: float
) -> int:
    """Trade when the survivor's shares, and the bonus that they win, beat a sale."""
    left, size = game.time_left(), game.sizes[survivor] + game.sizes[defunct] + 1
    price = PRICES[survivor][size]
    share = price * (weights.trade + weights.trade_early * left) + weights.trade_share_early * left
    if size < SAFE_SIZE:
        share += weights.trade_unsafe * left
    mine, others = game.held[survivor][seat], others_of(game.held[survivor], seat, game.race)
    best, most = 0, -1e9
    for pairs in range(min(game.held[defunct][seat] // 2, game.bank[survivor]) + 1):
        worth = pairs * (share - 2 * sale) + price * (
            weights.trade_claim * claim(mine + pairs, others, SOON)
            + weights.trade_claim_late * claim(mine + pairs, others, LATE)
        )
        if worth > most:
            best, most = pairs, worth
    return best


def _shares_to_keep(
    game: Position, weights: Weights, defunct: int, holders: Sequence[int], spare: int, sale: float
) -> int:
    """Keep a head start in a chain that there is still time to found again."""
    off_board = CHAIN_COUNT - len(game.on_board)
    hope = (game.time_left() - weights.keep_until) * (1.0 - weights.keep_crowd * off_board)
    if not spare or hope <= 0.0 or game.time_left() <= weights.keep_until:
        return 0
    # Those who have yet to decide will likely part with most of theirs.
    held = [has // 3 if seat in holders else has for seat, has in enumerate(game.held[defunct])]
    others = others_of(tuple(held), holders[0], game.race)
    share = hope * (weights.keep_share + weights.keep_price * PRICES[defunct][3])
    best, most = 0, -1e9
    for kept in range(spare + 1):
        worth = kept * (share - sale) + hope * weights.keep_claim * claim(kept, others, LATE)
        if worth > most:
            best, most = kept, worth
    return best
