"""Listing the legal moves. Moves are immutable, so each list is made once and kept."""

from functools import cache, lru_cache
from itertools import combinations_with_replacement
from typing import TypeAlias

from engine.moves import Buy, ChooseDefunct, ChooseSurvivor, Dispose, Found, Move, Place
from engine.rules.figures import CHAIN_COUNT, SHARES_PER_TURN
from engine.state import State
from engine.tiles import TILES, tiles_in
from engine.turn.merger import defunct_choices, survivor_choices

_PLACES = {tile: Place(tile) for tile in TILES}
_founding = cache(Found)

_Basket: TypeAlias = tuple[Buy, int, int, int]
"""A purchase and the chains of its three shares. A share not bought is of chain `_NO_SHARE`."""
_NO_SHARE = CHAIN_COUNT


def legal_moves(state: State) -> tuple[Move, ...]:
    """Every move that the seat to act may make, once each. Empty when the game is over."""
    phase, board, names = state.phase, state.board, state.rules.chains
    if phase == "place":
        playable = state.hands[state.turn] & ~board.unplayable(state.loose)
        return tuple(map(_PLACES.__getitem__, tiles_in(playable)))
    if phase == "buy":
        return _purchases(state)
    if phase == "found":
        return tuple([_founding(names[chain]) for chain in board.off_board()])
    if (merger := state.merger) is None:
        return ()
    if merger.survivor is None:
        return tuple([ChooseSurvivor(names[chain]) for chain in survivor_choices(board, merger)])
    if merger.defunct is None:
        choices = defunct_choices(state.rules, board, merger)
        return tuple([ChooseDefunct(names[chain]) for chain in choices])
    held = state.shares[merger.to_dispose[0]][merger.defunct]
    return _disposals(held, min(held // 2, state.bank[merger.survivor]))


def moves_for(state: State, seat: int | None) -> tuple[Move, ...]:
    """The legal moves if this seat is to act. They give away a hand, so no one else gets any."""
    return legal_moves(state) if seat == state.to_act else ()


@cache
def _disposals(held: int, most_received: int) -> tuple[Dispose, ...]:
    return tuple(
        Dispose(sell, trade)
        for trade in range(0, 2 * most_received + 1, 2)
        for sell in range(held - trade + 1)
    )


def _purchases(state: State) -> tuple[Buy, ...]:
    cash, board = state.cash[state.turn], state.board
    on_offer = [
        (stock if stock < SHARES_PER_TURN else SHARES_PER_TURN) if 0 < price <= cash else 0
        for price, stock in zip(board.prices, state.bank)  # noqa: B905
    ]
    baskets = _baskets_within(state.rules.chains, tuple(on_offer), board.can_end_game)
    price = (*board.prices, 0)
    return tuple([move for move, a, b, c in baskets if price[a] + price[b] + price[c] <= cash])


@lru_cache(maxsize=4096)
def _baskets_within(
    names: tuple[str, ...], on_offer: tuple[int, ...], can_end_game: bool
) -> tuple[_Basket, ...]:
    """The purchases that the bank can supply, whatever they cost."""
    supply = _as_bits(on_offer)
    return tuple(
        [basket for wanted, basket in _baskets(names, can_end_game) if not wanted & ~supply]
    )


@lru_cache(maxsize=32)
def _baskets(names: tuple[str, ...], can_end_game: bool) -> list[tuple[int, _Basket]]:
    """Every purchase there is, smallest first, with the shares that it wants from the bank."""
    baskets = []
    for end_game in (False, True) if can_end_game else (False,):
        for count in range(SHARES_PER_TURN + 1):
            for chains in combinations_with_replacement(range(CHAIN_COUNT), count):
                move = Buy(tuple(names[chain] for chain in chains), end_game)
                a, b, c = chains + (_NO_SHARE,) * (SHARES_PER_TURN - count)
                wanted = _as_bits(tuple(map(chains.count, range(CHAIN_COUNT))))
                baskets.append((wanted, (move, a, b, c)))
    return baskets


def _as_bits(counts: tuple[int, ...]) -> int:
    """Share counts with one bit for each share, so that one mask compares all seven chains."""
    return sum([(1 << count) - 1 << SHARES_PER_TURN * chain for chain, count in enumerate(counts)])
