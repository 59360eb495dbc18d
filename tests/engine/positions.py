"""Positions drawn as text, from `1A` at the top left.

A chain's tiles show its initial, loose tiles `#` and empty squares `.`, as when a state prints.
In Mergers the cheap chains are T and L, the medium ones W, A and F, and the expensive ones C and I.
"""

import pytest

import engine
from engine.board import board_of
from engine.events import BonusesPaid
from engine.state import State
from engine.tiles import EVERY_TILE, ROWS, Tile, tile_set, tiles_in

SEVEN_CHAINS = """
    T T . L L . W W . A A .
    . . . . . . . . . . . .
    F F . C C . I I . . . .
    . . . . . . . . . . . .
    # . . . . . . . . . . .
"""
"""`2E` and `1F` would found an eighth chain."""

TWO_SAFE_CHAINS = """
    T T T T T T T T T T T .
    . . . . . . . . . . . .
    L L L L L L L L L L L .
    . . . . . . . . . . . .
    A A . . . . . . . . . .
"""
"""`1B` to `11B` are dead. Amore is not safe, so the game cannot be declared over."""


def tiles(names):
    return tuple(map(Tile, names.split()))


def position(
    picture="",
    *,
    hand="12I",
    others=("10I", "8I"),
    deck=None,
    shares=None,
    cash=None,
    turn_order=None,
    ruleset="mergers",
    **options,
):
    """Seat 0 is to place a tile from `hand`, and the other seats hold `others`.

    Without a `deck`, every other tile is in it, with those far from the top left first.
    With one, every other tile is out of the game.
    """
    rules = engine.RULESETS[ruleset].with_options(**options)
    hands = [tile_set(tiles(held)) for held in (hand, *others)]
    seats = range(len(hands))
    marks = _marks(picture)
    chains = [marks.pop(name[0].upper(), 0) for name in rules.chains]
    loose = marks.pop("#", 0)
    assert not marks, f"no chain has these initials: {list(marks)}"

    spare = EVERY_TILE
    for used in (loose, *chains, *hands, tile_set(tiles(deck or ""))):
        assert used & spare == used, f"in two places: {tiles_in(used & ~spare)}"
        spare ^= used
    to_draw = tiles_in(spare)[::-1] if deck is None else tiles(deck)
    drawn = tiles_in(EVERY_TILE ^ tile_set(to_draw))
    by_chain = [(shares or {}).get(name, [0] * len(seats)) for name in rules.chains]
    return State(
        rules=rules,
        deck=drawn + to_draw,
        turn_order=tuple(turn_order or seats),
        move_number=0,
        turn=0,
        to_act=0,
        phase="place",
        drawn=len(drawn),
        hands=tuple(hands),
        board=board_of(tuple(chains)),
        loose=loose,
        discarded=0 if deck is None else spare,
        last_tile=None,
        cash=tuple(cash or [6000] * len(seats)),
        shares=tuple(zip(*by_chain, strict=True)),
        bank=tuple(25 - sum(held) for held in by_chain),
        merger=None,
        idle_turns=0,
        resigned=(),
        result=None,
    )


def _marks(picture):
    marks = {}
    for row, line in zip(ROWS, picture.strip().splitlines(), strict=False):
        for column, mark in enumerate(line.split(), 1):
            if mark != ".":
                marks[mark] = marks.get(mark, 0) | Tile(f"{column}{row}").bit
    return marks


def shows(state, picture):
    """Whether the board is as drawn. `12I`, where a turn is spent to no effect, is left out."""
    seen = engine.view(state, None)
    marks = {chain.id[0].upper(): tile_set(chain.tiles) for chain in seen.chains if chain.size}
    if loose := tile_set(seen.loose_tiles) & ~Tile("12I").bit:
        marks["#"] = loose
    return marks == _marks(picture)


def play(state, *moves):
    """The state after some moves, and the events of them all."""
    events = []
    for move in moves:
        state, more = engine.apply(state, move)
        events += more
    return state, events


def refusal(state, move):
    with pytest.raises(engine.IllegalMove) as refused:
        engine.apply(state, move)
    assert move not in engine.legal_moves(state)
    return refused.value


def only(kind, events):
    return [event for event in events if isinstance(event, kind)]


def bonuses(events):
    """What bonuses paid, by seat."""
    paid = {}
    for event in only(BonusesPaid, events):
        for transfer in event.transfers:
            paid[transfer.seat] = paid.get(transfer.seat, 0) + transfer.cash
    return paid


def hand_of(state, seat):
    return " ".join(held.tile for held in engine.view(state, seat).hand)


def holding(state, seat):
    """A seat's cash, and the shares that it has any of."""
    player = engine.view(state, seat).players[seat]
    return player.cash, {chain: count for chain, count in player.shares.items() if count}


def chain(state, name):
    return next(chain for chain in engine.view(state, None).chains if chain.id == name)


def solid(initial, size):
    """A picture of one chain of this size, filling the rows from the top."""
    return "\n".join(" ".join(initial * min(12, size - done)) for done in range(0, size, 12))
