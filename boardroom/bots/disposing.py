"""Rules of thumb for the shares of a defunct chain."""

from collections.abc import Sequence

from boardroom.bots.buying import thrift_of
from boardroom.bots.sketch import Sketch
from boardroom.bots.stakes import LATE, SOON, claim, rivals_of
from boardroom.bots.style import Style
from engine.internal import CHAIN_COUNT, PRICES, SAFE_SIZE


def pick_disposal(
    game: Sketch, style: Style, defunct: int, survivor: int, holders: Sequence[int]
) -> tuple[int, int]:
    """How many shares the first of `holders` sells, and trades. The rest have yet to decide."""
    seat, left = holders[0], game.time_left()
    held = game.held[defunct][seat]
    sale = game.prices[defunct] * (1 + style.sell_thrift * thrift_of(game.cash[seat], left, style))
    pairs = _pairs_to_trade(game, seat, style, defunct, survivor, sale)
    kept = _shares_to_keep(game, style, defunct, holders, held - 2 * pairs, sale)
    return held - 2 * pairs - kept, 2 * pairs


def _pairs_to_trade(
    game: Sketch, seat: int, style: Style, defunct: int, survivor: int, sale: float
) -> int:
    """Trade when the survivor's shares, and the bonus that they win, beat a sale."""
    left, size = game.time_left(), game.sizes[survivor] + game.sizes[defunct] + 1
    price = PRICES[survivor][size]
    share = price * (style.trade + style.trade_early * left) + style.trade_share_early * left
    if size < SAFE_SIZE:
        share += style.trade_unsafe * left
    mine, rivals = game.held[survivor][seat], rivals_of(game.held[survivor], seat)
    best, most = 0, -1e9
    for pairs in range(min(game.held[defunct][seat] // 2, game.bank[survivor]) + 1):
        worth = pairs * (share - 2 * sale) + price * (
            style.trade_claim * claim(mine + pairs, rivals, SOON)
            + style.trade_claim_late * claim(mine + pairs, rivals, LATE)
        )
        if worth > most:
            best, most = pairs, worth
    return best


def _shares_to_keep(
    game: Sketch, style: Style, defunct: int, holders: Sequence[int], spare: int, sale: float
) -> int:
    """Keep a head start in a chain that there is still time to found again."""
    off_board = CHAIN_COUNT - len(game.on_board)
    hope = (game.time_left() - style.keep_until) * (1.0 - style.keep_crowd * off_board)
    if not spare or hope <= 0.0 or game.time_left() <= style.keep_until:
        return 0
    # Those who have yet to decide will likely part with most of theirs.
    held = [has // 3 if seat in holders else has for seat, has in enumerate(game.held[defunct])]
    rivals = rivals_of(tuple(held), holders[0])
    share = hope * (style.keep_share + style.keep_price * PRICES[defunct][3])
    best, most = 0, -1e9
    for kept in range(spare + 1):
        worth = kept * (share - sale) + hope * style.keep_claim * claim(kept, rivals, LATE)
        if worth > most:
            best, most = kept, worth
    return best
