"""Dealing a whole state at random from what one seat knows, for bots that search."""

from collections.abc import Iterable
from random import Random

from engine.board import board_of
from engine.errors import Malformed
from engine.knowing import Knowledge
from engine.rules import Rules
from engine.state import Merger, State
from engine.tiles import EVERY_TILE, Tile, TileSet, connected, tile_set, tiles_in
from engine.views import MergerView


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
        self._state = state = _without_secrets(known)
        seen = sum((state.loose, state.discarded, *state.board.chains, *state.hands))
        unseen = EVERY_TILE & ~seen
        self._seen, self._unseen = tiles_in(seen), tiles_in(unseen)

        wanted = {p.seat: p.hand_size for p in known.view.players if not state.hands[p.seat]}
        self._dead = unseen & _dead_when_turn_began(state)
        self._playable = unseen & ~state.board.unplayable(state.loose)
        cleared = _cleared_of_dead_tiles(state) if self._dead else ()
        # Live tiles beyond those that the cleared hands need.
        spare = (unseen & ~self._dead).bit_count() - sum(wanted.get(seat, 0) for seat in cleared)

        self._must_place = state.phase == "place" and state.turn in wanted
        self._stuck = wanted.pop(state.turn, 0) if _skipped_place(state) else 0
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
    """Three times as fast as `Random.shuffle`, which picks each place in Python."""
    draw = rng.random
    return sorted(tiles, key=lambda _: draw())


def _skipped_place(state: State) -> bool:
    return state.phase == "buy" and state.idle_turns > 0


def _cleared_of_dead_tiles(state: State) -> tuple[int, ...]:
    """The seats that are known to have begun this turn with no dead tile."""
    when = state.rules.options.dead_tiles
    if when != "repeat_at_draw":
        return state.turn_order if when == "every_turn" else ()
    # The board has stood still since the last seat to place a tile drew.
    draws = state.idle_turns + (0 if _skipped_place(state) else 1)
    place = state.turn_order.index(state.turn)
    return (state.turn_order[place:] + state.turn_order[:place])[-draws:]


def _dead_when_turn_began(state: State) -> TileSet:
    """Take back this turn's tile, if a chain has it, and the chain falls into its old parts."""
    board, tile = state.board, state.last_tile
    if not board.dead or state.phase != "buy" or _skipped_place(state) or tile is None:
        return board.dead
    grown = next((chain for chain in board.chains if chain & tile.bit), 0)
    parts = [connected(near.bit, grown ^ tile.bit) for near in tiles_in(tile.neighbours & grown)]
    # At most one part was safe, or the tile would have been dead itself.
    largest = max(parts, key=int.bit_count, default=0)
    return board_of(tuple([largest if chain == grown else chain for chain in board.chains])).dead


def _without_secrets(known: Knowledge) -> State:
    """The state with no deck, and with only the hands that the seat can see."""
    rules, view = known.rules, known.view
    hands = [tile_set(player.hand or ()) for player in view.players]
    hands[known.seat] = tile_set([held.tile for held in view.hand or ()])
    board = board_of(tuple([tile_set(chain.tiles) for chain in view.chains]))
    return State(
        rules=rules,
        deck=(),
        turn_order=view.turn_order,
        move_number=view.move_number,
        turn=view.turn,
        to_act=view.to_act,
        phase=view.phase,
        drawn=EVERY_TILE.bit_count() - view.tiles_left,
        hands=tuple(hands),
        board=board,
        loose=tile_set(view.loose_tiles),
        discarded=tile_set(view.discarded_tiles),
        last_tile=view.last_tile,
        cash=tuple([holding.cash for holding in known.holdings]),
        shares=tuple([tuple(map(h.shares.__getitem__, rules.chains)) for h in known.holdings]),
        bank=tuple([chain.available for chain in view.chains]),
        merger=_merger(rules, view.merger) if view.merger else None,
        idle_turns=known.idle_turns,
        resigned=known.resigned,
        result=view.result,
    )


def _merger(rules: Rules, seen: MergerView) -> Merger:
    number = rules.chains.index
    return Merger(
        chains=tuple(map(number, seen.chains)),
        survivor=None if seen.survivor is None else number(seen.survivor),
        settled=tuple(map(number, seen.settled)),
        defunct=None if seen.defunct is None else number(seen.defunct),
        holdings=seen.holdings,
        bonuses=seen.bonuses,
        to_dispose=seen.to_dispose,
    )
