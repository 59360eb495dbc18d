"""Rules of thumb for buying shares, and for ending the game."""

from math import exp

from boardroom.bots.heuristics.expected_bonus import NOW, claim, others_of, stake
from boardroom.bots.heuristics.weights import Weights
from boardroom.bots.position import EXPOSED, IN_HAND, Position
from engine.internal import SHARES_PER_CHAIN, SHARES_PER_TURN, ranks


def thrift_of(cash: int, left: float, weights: Weights) -> float:
    """The premium that the seat puts on cash, since shares cannot be sold at will."""
    return left * (weights.thrift + weights.thrift_broke * exp(-cash / weights.cushion))


def buy(game: Position, seat: int, weights: Weights) -> tuple[list[int], bool]:
    """Make the seat's purchase. Returns its chains, and whether the seat ends the game."""
    if game.can_end:
        bought = _buy_to_close(game, seat)
        if _is_ahead(game, seat):
            return bought, True
        for chain in bought:
            game.transfer(seat, chain, -1, game.prices[chain])
    return _buy_to_hold(game, seat, weights), False


def share_worth(
    game: Position, seat: int, weights: Weights, chain: int, left: float, thrift: float
) -> float:
    """What one more share is worth beyond its price."""
    held, price, outlook = game.held[chain], game.prices[chain], game.outlooks[chain]
    if outlook == EXPOSED and game.hands[seat] & game.bridges[chain]:
        outlook = IN_HAND
    mine, prospect = stake(held, seat, game.race), weights.prospects[outlook]
    gain = (
        prospect.gain_now * mine.gain_now
        + prospect.gain_soon * mine.gain_soon
        + prospect.gain_late * mine.gain_late
    )
    if game.cash[mine.rival] < 2 * price:
        gain += weights.buy_unopposed * (mine.gain_now - mine.gain_late)
    early = (
        prospect.share_early + prospect.price_early * price + weights.buy_small / game.sizes[chain]
    )
    if game.sizes[chain] == game.largest:
        early += weights.buy_largest
    if outlook < EXPOSED and game.edges[chain] & game.contact:
        early += weights.buy_hunter
    return (
        gain * (price + prospect.rise_early * left)
        + prospect.share
        + early * left
        + weights.buy_scarce * (1.0 - game.bank[chain] / SHARES_PER_CHAIN)
        - prospect.price_thrift * thrift * price
    )


def _buy_to_hold(game: Position, seat: int, weights: Weights) -> list[int]:
    """The best share, up to three times, for as long as one is worth more than its price."""
    cash, prices, bank, left = game.cash[seat], game.prices, game.bank, game.time_left()
    thrift = thrift_of(cash, left, weights)
    offers = [
        (share_worth(game, seat, weights, chain, left, thrift), chain)
        for chain in game.on_board
        if bank[chain] and prices[chain] <= cash
    ]
    bought: list[int] = []
    while offers:
        offers.sort()
        worth, chain = offers.pop()
        if worth <= 0.0:
            break
        if prices[chain] <= cash:
            game.transfer(seat, chain, 1, prices[chain])
            cash -= prices[chain]
            bought.append(chain)
            if len(bought) == SHARES_PER_TURN:
                break
            if bank[chain] and prices[chain] <= cash:
                offers.append((share_worth(game, seat, weights, chain, left, thrift), chain))
    return bought


def _buy_to_close(game: Position, seat: int) -> list[int]:
    """Shares are about to be sold at what they cost, so only the bonuses matter."""
    bought: list[int] = []
    while True:
        best, most = (0, 0), 0.0
        for chain in game.on_board:
            held, price = game.held[chain], game.prices[chain]
            within = min(SHARES_PER_TURN - len(bought), game.bank[chain], game.cash[seat] // price)
            if within and stake(held, seat, game.race).gain_now:
                mine, others = held[seat], others_of(held, seat, game.race)
                for count in range(1, within + 1):
                    gain = claim(mine + count, others, NOW) - claim(mine, others, NOW)
                    if (each := gain * price / count) > most:
                        best, most = (chain, count), each
        chain, count = best
        if not count:
            return bought
        game.transfer(seat, chain, count, game.prices[chain])
        bought += [chain] * count


def _is_ahead(game: Position, seat: int) -> bool:
    """A seat that is played on after resigning ends the game as if it had not resigned."""
    worth = _expected_worth(game) if game.race.bank_holds else game.net_worth()
    resigned = [other for other in game.resigned if other != seat]
    return ranks(worth, resigned, game.race.sides)[seat] == 1


def _expected_worth(game: Position) -> list[float]:
    """What each seat can expect to finish with, before the bank has drawn its tiles."""
    worth = [*map(float, game.cash)]
    for chain in game.on_board:
        held = game.held[chain]
        for seat, shares in enumerate(held):
            worth[seat] += (shares + stake(held, seat, game.race).now) * game.prices[chain]
    return worth
