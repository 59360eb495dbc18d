"""Making views: who may see what of a state."""

from functools import lru_cache

from engine.board import Board, Effect
from engine.rules.bonuses import bonuses_at
from engine.rules.figures import SAFE_SIZE
from engine.rules.rulesets import check_seat
from engine.seat.view_types import ChainView, HandTile, MergerView, PlayerView, View
from engine.state import State
from engine.tiles import Tile, TileSet, tiles_in, touching


class Views:
    """Every viewer's view of one state. What they have in common is worked out once.

    `latest` is where the game stands now, if `state` is an earlier position of it. Once a game
    is over, its past has no secrets either. With `shared`, the same holdings are the same object
    from one state to the next, and so must never be changed.
    """

    __slots__ = ("_chains", "_holdings", "_merger", "_shown", "_state")

    def __init__(self, state: State, latest: State | None = None, *, shared: bool = False) -> None:
        board, seats = state.board, range(len(state.hands))
        self._state = state
        self._holdings = _same_holdings if shared else _holdings
        self._chains = tuple(
            map(_chain, state.rules.chains, board.chains, board.prices, state.bank)
        )
        self._merger = _merger(state)
        if (latest or state).result:
            self._shown = tuple(map(self._face_up, seats, map(_tiles, state.hands)))
        elif state.rules.options.holdings == "open":
            self._shown = tuple(map(self._face_up, seats))
        else:
            self._shown = tuple(map(_face_down, seats, map(int.bit_count, state.hands)))

    def players_for(self, seat: int) -> tuple[PlayerView, ...]:
        shown, own = self._shown, self.holdings_of(seat)
        return (*shown[:seat], own, *shown[seat + 1 :]) if own else shown

    def holdings_of(self, seat: int) -> PlayerView | None:
        """A seat's own entry, if the others see less of it."""
        return self._face_up(seat) if self._shown[seat].cash is None else None

    def hand_of(self, seat: int) -> tuple[HandTile, ...]:
        state = self._state
        return _hand(state.rules.chains, state.board, state.loose, state.hands[seat])

    def of(self, seat: int | None) -> View:
        state, players, hand = self._state, self._shown, None
        if seat is not None:
            check_seat(seat, len(players))
            players, hand = self.players_for(seat), self.hand_of(seat)
        return View(
            move_number=state.move_number,
            turn_order=state.turn_order,
            turn=state.turn,
            to_act=state.to_act,
            phase=state.phase,
            tiles_left=len(state.deck) - state.drawn,
            loose_tiles=_tiles(state.loose),
            discarded_tiles=_tiles(state.discarded),
            last_tile=state.last_tile,
            can_end_game=state.board.can_end_game and not state.result,
            chains=self._chains,
            players=players,
            hand=hand,
            merger=self._merger,
            result=state.result,
        )

    def _face_up(self, seat: int, hand: tuple[Tile, ...] | None = None) -> PlayerView:
        state = self._state
        held = state.cash[seat], state.shares[seat], state.hands[seat].bit_count()
        return self._holdings(state.rules.chains, seat, *held, hand)


def view(state: State, seat: int | None) -> View:
    """What a seat may see; `None` is a spectator."""
    return Views(state).of(seat)


# From one move to the next, most of a view is the same.
_REMEMBERED = 4096
_remembered = lru_cache(maxsize=_REMEMBERED)
_tiles = _remembered(tiles_in)


@_remembered
def _chain(name: str, tiles: TileSet, price: int, available: int) -> ChainView:
    if not tiles:
        return ChainView(name, 0, (), False, None, None, None, available)
    size, (majority, minority) = tiles.bit_count(), bonuses_at(price)
    return ChainView(
        name, size, _tiles(tiles), size >= SAFE_SIZE, price, majority, minority, available
    )


def _holdings(
    names: tuple[str, ...],
    seat: int,
    cash: int,
    shares: tuple[int, ...],
    hand_size: int,
    hand: tuple[Tile, ...] | None,
) -> PlayerView:
    return PlayerView(seat, cash, dict(zip(names, shares, strict=True)), hand_size, hand)


# Not for a bot's view: if it scribbled on its `shares`, that would spoil later ones.
_same_holdings = _remembered(_holdings)


@_remembered
def _face_down(seat: int, hand_size: int) -> PlayerView:
    return PlayerView(seat, None, None, hand_size, None)


_hands: dict[tuple[object, ...], tuple[HandTile, ...]] = {}
_near = _remembered(touching)


def _hand(
    names: tuple[str, ...], board: Board, loose: TileSet, tiles: TileSet
) -> tuple[HandTile, ...]:
    """Remembered by its surroundings, since most moves change some other part of the board."""
    near = _near(tiles)
    chains = map(near.__and__, board.chains)
    surroundings = (names, tiles, board.dead & tiles, 0 in board.sizes, loose & near, *chains)
    if (hand := _hands.get(surroundings)) is None:
        if len(_hands) >= _REMEMBERED:
            _hands.clear()
        hand = _hands[surroundings] = _new_hand(names, board, loose, tiles)
    return hand


def _new_hand(
    names: tuple[str, ...], board: Board, loose: TileSet, tiles: TileSet
) -> tuple[HandTile, ...]:
    hand = []
    for tile in _tiles(tiles):
        effect, touched = board.effect(tile, loose)
        hand.append(_hand_tile(names, tile, effect, *touched))
    return tuple(hand)


@_remembered
def _hand_tile(names: tuple[str, ...], tile: Tile, effect: Effect, *touched: int) -> HandTile:
    return HandTile(tile, effect, tuple([names[chain] for chain in touched]))


def _merger(state: State) -> MergerView | None:
    if (merger := state.merger) is None:
        return None
    assert state.last_tile is not None
    names = state.rules.chains
    return MergerView(
        tile=state.last_tile,
        chains=tuple(names[chain] for chain in merger.chains),
        survivor=None if merger.survivor is None else names[merger.survivor],
        defunct=None if merger.defunct is None else names[merger.defunct],
        settled=tuple(names[chain] for chain in merger.settled),
        holdings=merger.holdings,
        bonuses=merger.bonuses,
        to_dispose=merger.to_dispose,
    )
