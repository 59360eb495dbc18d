"""Dealing a whole state at random from what one seat knows, for bots that search."""

from collections.abc import Iterable
from random import Random

from engine.errors import Malformed
from engine.seat.hidden_hands import (
    cleared_of_dead_tiles,
    dead_when_turn_began,
    skipped_place,
    without_secrets,
)
from engine.seat.knowledge import Knowledge
from engine.state import State
from engine.tiles import EVERY_TILE, Tile, tile_set, tiles_in


def imagine(known: Knowledge, rng: Random) -> State:
    """A state in which the seat would know just this. To deal many, keep a `Dealer`."""
    return Dealer(known).deal(rng)


class Dealer:
    """Deals the tiles that a seat has not seen into the other hands and the deck.

    What the position says about those hands is respected: the seat to place has a playable tile,
    a seat that has just skipped Place has none, and a hand that was just cleared of dead tiles
    holds none. The work that every deal shares is done once, here.
    """

    def __init__(self, known: Knowledge) -> None:
        self._state = state = without_secrets(known)
        seen = sum((state.loose, state.discarded, *state.board.chains, *state.hands))
        unseen = EVERY_TILE & ~seen
        self._seen, self._unseen = tiles_in(seen), tiles_in(unseen)

        wanted = {p.seat: p.hand_size for p in known.view.players if not state.hands[p.seat]}
        self._dead = unseen & dead_when_turn_began(state)
        self._playable = unseen & ~state.board.unplayable(state.loose)
        cleared = cleared_of_dead_tiles(state) if self._dead else ()
        # The live tiles that are left once each hand that holds no dead tile has had its share.
        spare = (unseen & ~self._dead).bit_count() - sum(wanted.get(seat, 0) for seat in cleared)

        self._must_place = state.phase == "place" and state.turn in wanted
        self._stuck = wanted.pop(state.turn, 0) if skipped_place(state) else 0
        self._stuck_dead = () if state.turn in cleared else tiles_in(self._dead)
        self._blocked = tiles_in(unseen & ~self._playable & ~self._dead) if self._stuck else ()
        self._spare_blocked = self._stuck + spare if state.turn in cleared else spare
        self._cleared_count = sum(wanted.get(seat, 0) for seat in cleared)
        self._hand_sizes = sorted(wanted.items(), key=lambda hand: hand[0] not in cleared)

        if (
            len(self._unseen) != self._stuck + sum(wanted.values()) + known.view.tiles_left
            or spare < 0
            or self._stuck > len(self._stuck_dead) + len(self._blocked[: self._spare_blocked])
            or (self._must_place and not (self._playable and wanted[state.turn]))
            or (self._must_place and not spare and state.turn not in cleared)
        ):
            raise Malformed("no deal of the unseen tiles fits this knowledge")

    def deal(self, rng: Random) -> State:
        while True:
            state = self._any_deal(rng)
            if not self._must_place or state.hands[state.turn] & self._playable:
                return state

    def _any_deal(self, rng: Random) -> State:
        hands, tiles = [*self._state.hands], _shuffled(self._unseen, rng)
        stuck = self._stuck_hand(rng)
        if stuck:
            hands[self._state.turn] = tile_set(stuck)
            tiles = [tile for tile in tiles if tile not in stuck]
        if self._cleared_count:
            live = [tile for tile in tiles if not tile.bit & self._dead][: self._cleared_count]
            taken = tile_set(live)
            # What is left starts with the dead tiles that were passed over, so shuffle it again.
            tiles = live + _shuffled([tile for tile in tiles if not tile.bit & taken], rng)
        dealt = 0
        for seat, size in self._hand_sizes:
            hands[seat] = tile_set(tiles[dealt : dealt + size])
            dealt += size
        return self._state._replace(deck=(*self._seen, *stuck, *tiles), hands=tuple(hands))

    def _stuck_hand(self, rng: Random) -> list[Tile]:
        """Unplayable tiles for a seat that skipped Place, leaving enough live ones for the rest."""
        if not self._stuck:
            return []
        blocked = _shuffled(self._blocked, rng)[: self._spare_blocked]
        return rng.sample([*self._stuck_dead, *blocked], self._stuck)


def _shuffled(tiles: Iterable[Tile], rng: Random) -> list[Tile]:
    """Shuffle, faster than `Random.shuffle` does. `docs/performance.md` has the gain."""
    draw = rng.random
    return sorted(tiles, key=lambda _: draw())
