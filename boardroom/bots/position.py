"""A game that is changed in place, with no events and no checks, so that it plays out fast."""

from __future__ import annotations

from collections.abc import Sequence

from boardroom.bots.heuristics.expected_bonus import Race
from engine import TILES, Knowledge
from engine.internal import (
    CHAIN_COUNT,
    ENDING_SIZE,
    HAND_SIZE,
    PRICES,
    SAFE_SIZE,
    Split,
    TileSet,
    bank_is_a_holder,
    bonuses_at,
    connected,
    payouts,
    side_count,
    tile_set,
    touching,
)

SAFE, ALONE, NEAR, EXPOSED, IN_HAND = range(5)
"""A chain's outlook: it is safe, or it is many tiles, two tiles or one from being taken over.

`IN_HAND` is `EXPOSED` as the seat that holds that one tile sees it.
"""

_USUAL_LENGTH = 118
"""The tiles in play plus those of the largest chain, by which most games have ended."""

_COLUMNS = {tile.bit: tile.column for tile in TILES}
_NO_RACE = Race("two", bank_holds=False, sides=0)


class Position:
    """Seats are numbered in turn order, from 0 for the one whose knowledge it is drawn from.

    Partners alternate, so here too a seat's side is its number modulo the number of sides.
    """

    __slots__ = (
        "bank",
        "border",
        "bridges",
        "can_end",
        "cash",
        "chains",
        "contact",
        "dead",
        "deck",
        "edges",
        "hands",
        "held",
        "largest",
        "loose",
        "on_board",
        "outlooks",
        "placed",
        "prices",
        "race",
        "reach",
        "resigned",
        "seats",
        "sizes",
        "split",
    )

    def __init__(self) -> None:
        self.seats: tuple[int, ...] = ()
        """Each seat's number in the real game."""
        self.resigned: tuple[int, ...] = ()
        self.split: Split = "exact"
        self.race = _NO_RACE
        self.deck: list[TileSet] = []
        """Tiles are drawn from the end of this list."""
        self.hands: list[TileSet] = []
        self.cash: list[int] = []
        self.held: list[tuple[int, ...]] = []
        """`held[chain][seat]`"""
        self.bank: list[int] = []
        self.placed = 0
        self.loose: TileSet = 0
        self.chains: list[TileSet] = [0] * CHAIN_COUNT
        self.sizes = [0] * CHAIN_COUNT
        self.prices = [0] * CHAIN_COUNT
        self.edges: list[TileSet] = [0] * CHAIN_COUNT
        """The squares that touch each chain."""
        self.reach: list[TileSet] = [0] * CHAIN_COUNT
        """The squares that one more tile could make it touch."""

        # `_survey` replaces all of these whenever a chain changes.
        self.on_board: list[int] = []
        """Largest first."""
        self.outlooks: list[int] = []
        self.bridges: list[TileSet] = []
        """The squares on which a tile would let another chain take this one over."""
        self.border: TileSet = 0
        self.contact: TileSet = 0
        """The squares that touch two chains or more."""
        self.dead: TileSet = 0
        self.largest = 0
        self.can_end = False

    @staticmethod
    def of(known: Knowledge) -> Position:
        """The position that a seat knows: with only its own hand, and no deck."""
        game, view = Position(), known.view
        place = view.turn_order.index(known.seat)
        game.seats = seats = view.turn_order[place:] + view.turn_order[:place]
        holdings = [known.holdings[seat] for seat in seats]
        game.resigned = tuple([seats.index(seat) for seat in known.resigned])
        options = known.rules.options
        bank_holds = bank_is_a_holder(options, len(seats)) and view.tiles_left > 0
        game.race = Race(options.bonuses, bank_holds, side_count(options, len(seats)))
        game.split = options.split
        game.hands = [tile_set([held.tile for held in view.hand or ()])] + [0] * (len(seats) - 1)
        game.cash = [holding.cash for holding in holdings]
        game.held = [tuple([h.shares[chain.id] for h in holdings]) for chain in view.chains]
        game.bank = [chain.available for chain in view.chains]
        game.loose = tile_set(view.loose_tiles)
        game.placed = len(view.loose_tiles) + sum([chain.size for chain in view.chains])
        for number, chain in enumerate(view.chains):
            game._shape(number, tile_set(chain.tiles))
        game._survey()
        return game

    def dealt(self, hands: Sequence[TileSet], deck: Sequence[TileSet]) -> Position:
        """A copy to play on."""
        game = Position()
        game.seats, game.resigned, game.split = self.seats, self.resigned, self.split
        game.race, game.hands, game.deck = self.race, [*hands], [*deck]
        game.cash, game.held, game.bank = [*self.cash], [*self.held], [*self.bank]
        game.placed, game.loose = self.placed, self.loose
        game.chains, game.sizes, game.prices = [*self.chains], [*self.sizes], [*self.prices]
        game.edges, game.reach = [*self.edges], [*self.reach]
        game._survey()
        return game

    def time_left(self) -> float:
        """From 1 at the start to 0 when the game is due to end."""
        left = 1.0 - (self.placed + self.largest) / _USUAL_LENGTH
        return left if left > 0.0 and not self.can_end else 0.0

    def touched(self, tile: TileSet) -> list[int]:
        """The chains next to a square, largest first."""
        edges = self.edges
        return [chain for chain in self.on_board if edges[chain] & tile]

    def grow(self, chain: int, tile: TileSet, defunct: Sequence[int] = ()) -> None:
        tiles = connected(tile, self.loose) | self.chains[chain]
        self.loose &= ~tiles
        for other in defunct:
            tiles |= self.chains[other]
            self._shape(other, 0)
        self._shape(chain, tiles)
        self._survey()

    def transfer(self, seat: int, chain: int, shares: int, price: int = 0) -> None:
        """Move shares from the bank to a seat, or back if `shares` is negative."""
        held = [*self.held[chain]]
        held[seat] += shares
        self.held[chain] = tuple(held)
        self.bank[chain] -= shares
        self.cash[seat] -= shares * price

    def pay_bonuses(self, chain: int) -> None:
        for seat, paid in enumerate(self._payouts(chain, self._draw_for_the_bank())):
            self.cash[seat] += paid

    def draw(self, seat: int) -> None:
        """Dead tiles are replaced as under `repeat_at_draw`, which is near enough to the others."""
        deck, live = self.deck, ~self.dead
        hand = self.hands[seat] & live
        while deck and hand.bit_count() < HAND_SIZE:
            hand |= deck.pop() & live
        self.hands[seat] = hand
        if not deck:
            self._stop_the_bank()

    def net_worth(self) -> list[int]:
        """What each seat would finish with if the game ended now, and the bank held nothing."""
        return self._scored([0] * len(self.on_board))

    def final_cash(self) -> list[int]:
        """The same, but a bank that is a holder draws from this copy's deck."""
        return self._scored([self._draw_for_the_bank() for _ in self.on_board])

    def _scored(self, bank_shares: Sequence[int]) -> list[int]:
        worth = [*self.cash]
        for chain, drawn in zip(sorted(self.on_board), bank_shares, strict=True):
            held, price = self.held[chain], self.prices[chain]
            for seat, paid in enumerate(self._payouts(chain, drawn)):
                worth[seat] += paid + held[seat] * price
        return worth

    def _payouts(self, chain: int, bank_shares: int) -> tuple[int, ...]:
        bonuses = bonuses_at(self.prices[chain], self.race.bonuses)
        return payouts(self.held[chain], bonuses, self.split, bank_shares)

    def _draw_for_the_bank(self) -> int:
        """How many shares the bank counts as holding."""
        if not (self.race.bank_holds and self.deck):
            return 0
        tile = self.deck.pop()
        if not self.deck:
            self._stop_the_bank()
        return _COLUMNS[tile]

    def _stop_the_bank(self) -> None:
        """With an empty deck, the bank holds nothing."""
        if self.race.bank_holds:
            self.race = self.race._replace(bank_holds=False)

    def _shape(self, chain: int, tiles: TileSet) -> None:
        self.chains[chain] = tiles
        self.sizes[chain] = size = tiles.bit_count()
        self.prices[chain] = PRICES[chain][size]
        self.edges[chain] = edge = touching(tiles) & ~tiles
        self.reach[chain] = touching(edge) if size < SAFE_SIZE else 0

    def _survey(self) -> None:
        sizes, edges = self.sizes, self.edges
        on_board = sorted(range(CHAIN_COUNT), key=sizes.__getitem__, reverse=True)
        del on_board[CHAIN_COUNT - sizes.count(0) :]
        outlooks, bridges = [ALONE] * CHAIN_COUNT, [0] * CHAIN_COUNT
        border = contact = dead = 0
        last = -1
        for chain in on_board:
            shared = edges[chain] & border
            if sizes[chain] >= SAFE_SIZE:
                outlooks[chain] = SAFE
                contact = dead = dead | shared
            elif shared:
                outlooks[chain], bridges[chain] = EXPOSED, shared
                contact |= shared
                if sizes[last] == sizes[chain] and (between := shared & edges[last]):
                    outlooks[last] = EXPOSED
                    bridges[last] |= between
            elif self.reach[chain] & border:
                outlooks[chain] = NEAR
            border |= edges[chain]
            last = chain
        self.on_board, self.outlooks, self.bridges = on_board, outlooks, bridges
        self.border, self.contact, self.dead = border, contact, dead
        self.largest = sizes[on_board[0]] if on_board else 0
        self.can_end = self.largest >= ENDING_SIZE or sizes[last] >= SAFE_SIZE
