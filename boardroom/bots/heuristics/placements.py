"""Rules of thumb for the tile to place, and for the choices of chain that follow it."""

from boardroom.bots.heuristics.expected_bonus import stake
from boardroom.bots.heuristics.purchases import thrift_of
from boardroom.bots.heuristics.weights import Weights
from boardroom.bots.position import Position
from engine.internal import CHAIN_COUNT, PRICES, TileSet, touching

_CHEAP_SIZE = 6
"""Below this size, every tile adds to a chain's price."""


def pick_tile(game: Position, seat: int, weights: Weights) -> TileSet:
    """The best tile to place, or 0 if none is playable."""
    best, most = 0, -1e9
    for worth, tiles in weigh_tiles(game, seat, weights):
        if worth > most:
            best, most = tiles, worth
    return best & -best


def weigh_tiles(game: Position, seat: int, weights: Weights) -> list[tuple[float, TileSet]]:
    """The playable tiles, in sets that do the same thing, each with its worth."""
    hand, left = game.hands[seat] & ~game.dead, game.time_left()
    thrift = thrift_of(game.cash[seat], left, weights)
    choices: list[tuple[float, TileSet]] = []

    if apart := hand & ~game.border:
        founding = apart & touching(game.loose)
        if founding and len(game.on_board) < CHAIN_COUNT:
            worth = weights.found + weights.found_early * left + weights.found_thrift * thrift
            choices.append((worth, founding))
        if lone := apart ^ founding:
            if paired := lone & touching(apart):
                choices.append((weights.pair, paired))
            if lone != paired:
                choices.append((0.0, lone ^ paired))

    merging = hand & game.contact
    if extending := hand ^ apart ^ merging:
        for chain in game.on_board:
            if tiles := extending & game.edges[chain]:
                mine, prospect = (
                    stake(game.held[chain], seat, game.race),
                    weights.prospects[game.outlooks[chain]],
                )
                lead = mine.lead + mine.lead_soon
                worth = prospect.extend + prospect.extend_lead * lead
                worth += prospect.extend_thrift * thrift * mine.lead_soon
                if game.sizes[chain] < _CHEAP_SIZE:
                    worth += weights.extend_cheap * lead + weights.extend_wanted * mine.gain_soon
                choices.append((worth, tiles))

    while merging:
        tile = merging & -merging
        merging ^= tile
        choices.append(
            (_best_merger(game, seat, weights, game.touched(tile), left, thrift)[0], tile)
        )
    return choices


def pick_founded(game: Position, seat: int, weights: Weights) -> int:
    """Prefer a chain in which the seat kept shares, and a dear one if it can afford that."""
    left = game.time_left()
    thrift = thrift_of(game.cash[seat], left, weights)
    dearness = (
        weights.pick_price + weights.pick_price_early * left + weights.pick_price_thrift * thrift
    )
    best, most = 0, -1e9
    for chain, size in enumerate(game.sizes):
        if not size:
            mine = stake(game.held[chain], seat, game.race)
            worth = dearness * PRICES[chain][2] + PRICES[chain][4] * (
                weights.pick_claim * mine.late + weights.pick_lead * mine.lead
            )
            if worth > most:
                best, most = chain, worth
    return best


def pick_survivor(game: Position, seat: int, weights: Weights, chains: list[int]) -> int:
    """`chains` are those of a merger, largest first."""
    if game.sizes[chains[0]] > game.sizes[chains[1]]:
        return chains[0]
    left = game.time_left()
    return _best_merger(
        game, seat, weights, chains, left, thrift_of(game.cash[seat], left, weights)
    )[1]


def _best_merger(
    game: Position, seat: int, weights: Weights, chains: list[int], left: float, thrift: float
) -> tuple[float, int]:
    """A merger's worth, and the survivor that gives it.

    It is good to collect bonuses that may not last, above all when short of cash, and to feed a
    chain that one leads. It is bad to close a race that one could still win.
    """
    best, most = 0, -1e9
    for survivor in chains:
        if game.sizes[survivor] < game.sizes[chains[0]]:
            break
        kept = stake(game.held[survivor], seat, game.race)
        worth = weights.merge + weights.merge_early * left
        for chain in chains:
            if chain != survivor:
                mine, price = stake(game.held[chain], seat, game.race), game.prices[chain]
                worth += weights.merge_growth * game.sizes[chain] * (kept.lead + kept.lead_soon)
                worth += price * (
                    (weights.merge_bonus + weights.merge_bonus_early * left) * mine.lead_now
                    - weights.merge_bonus_later * mine.lead_soon
                    + weights.merge_lead * mine.lead
                    + weights.merge_thrift * thrift * (mine.now + game.held[chain][seat])
                )
                if game.cash[seat] >= 2 * price:
                    worth -= weights.merge_wanted * price * mine.gain_now
        if worth > most:
            best, most = survivor, worth
    return most, best
