"""The JSON of every viewer's `View` of one state, from parts that are each encoded once.

A part is found again by the facts that `engine.seat.view` lets that viewer see. A test holds the
result equal to the `View`, and `docs/performance.md` has the gain.
"""

from collections.abc import Callable
from dataclasses import fields
from itertools import repeat, starmap
from operator import lshift
from typing import Any

from engine.codec.output import fields_writer, to_json
from engine.rules.figures import CHAIN_COUNT
from engine.rules.options import BonusCount
from engine.seat import view_parts
from engine.seat.view import open_to_all, player_seen, players_seen
from engine.seat.view_types import ChainView, View
from engine.state import State
from engine.tiles import EVERY_TILE, TileSet, touching

_write, _write_chain = fields_writer(View), fields_writer(ChainView)
_SLOW_TO_CHANGE = [field.name for field in fields(ChainView) if field.name != "available"]

# A board as one number: a layer of bits for the loose tiles, and one for each chain.
_LAYERS = [layer * EVERY_TILE.bit_length() for layer in range(1 + CHAIN_COUNT)]
_IN_EACH_LAYER = sum(1 << layer for layer in _LAYERS)
_MOST_HANDS = 4096
_hands: dict[tuple[object, ...], bytes] = {}


def _json_of(make: Callable[..., Any]) -> Callable[..., bytes]:
    """Cache a part's JSON by the arguments that make it, which hash faster than the part."""
    return view_parts.cached(lambda *facts: to_json(make(*facts)))


_player_json = _json_of(view_parts.player)
_hand_tile_json = _json_of(view_parts.hand_tile)


@view_parts.cached
def _chain_json(name: str, squares: TileSet, price: int, count: BonusCount) -> bytes:
    """A chain's JSON, with `%d` for the shares in the bank, since they change most often."""
    chain = view_parts.chain(name, squares, price, 0, count)
    start = _write_chain({field: getattr(chain, field) for field in _SLOW_TO_CHANGE})[:-1]
    return start.replace(b"%", b"%%") + b',"available":%d}'


@view_parts.cached
def _chains_json(
    names: view_parts.Names, chains: tuple[TileSet, ...], prices: tuple[int, ...], count: BonusCount
) -> bytes:
    return b",".join(map(_chain_json, names, chains, prices, repeat(count)))


class ViewJson:
    def __init__(self, state: State, latest: State) -> None:
        """`latest` is as for `past_view`."""
        self._state, self._latest = state, latest
        rules, board = state.rules, state.board
        chains = _chains_json(rules.chains, board.chains, board.prices, rules.options.bonuses)
        self._players = list(starmap(_player_json, players_seen(state, None, latest)))
        self._layers = sum(map(lshift, (state.loose, *board.chains), _LAYERS))
        self._shared = b'%b,"chains":[%b]' % (_write(open_to_all(state))[:-1], chains % state.bank)

    def of(self, seat: int | None) -> bytes:
        players, hand = self._players.copy(), b"null"
        if seat is not None:
            players[seat] = _player_json(*player_seen(self._state, seat, self._latest))
            hand = self._hand_json(self._state.hands[seat])
        return b'%b,"players":[%b],"hand":%b}' % (self._shared, b",".join(players), hand)

    def _hand_json(self, held: TileSet) -> bytes:
        """A hand's JSON, cached by the squares beside its tiles, which decide their effects."""
        names, board = self._state.rules.chains, self._state.board
        beside = self._layers & touching(held) * _IN_EACH_LAYER
        facts = names, held, beside, held & board.dead, 0 in board.sizes
        if (text := _hands.get(facts)) is None:
            if len(_hands) >= _MOST_HANDS:
                _hands.clear()
            tiles = view_parts.tiles_of_hand(names, held, self._state.loose, board)
            text = _hands[facts] = b"[%b]" % b",".join(starmap(_hand_tile_json, tiles))
        return text
