"""Step 1 of a turn: placing a tile, and founding or extending a chain with it."""

from engine.errors import IllegalMove
from engine.events import ChainFounded
from engine.moves import Found, Place
from engine.turn import event_cache
from engine.turn.draft import Draft
from engine.turn.merger import chosen, start_merger
from engine.turn.order import start_buying

_UNPLAYABLE = {
    "dead": "would merge two safe chains, so it can never be played",
    "blocked": "would found an eighth chain, so it must wait for a merger",
}


def place(game: Draft, move: Place) -> None:
    seat, tile, board = game.turn, move.tile, game.board
    if not game.hands[seat] & tile.bit:
        raise IllegalMove("tile_not_in_hand", f"{tile} is not in your hand")
    effect, touched = board.effect(tile, game.loose)
    if effect in _UNPLAYABLE:
        raise IllegalMove("tile_unplayable", f"{tile} {_UNPLAYABLE[effect]}")

    names = tuple(map(game.rules.chains.__getitem__, touched))
    game.events.append(event_cache.tile_placed(seat, tile, effect, names))
    game.set_hand(seat, game.hands[seat] ^ tile.bit)
    game.loose |= tile.bit
    game.last_tile, game.idle_turns = tile, 0

    if effect == "lone":
        start_buying(game)
    elif effect == "extend":
        game.events.append(game.grow(touched[0]))
        start_buying(game)
    elif effect == "merge":
        start_merger(game, tuple(touched))
    elif len(choices := board.off_board()) == 1:
        _found(game, choices[0], automatic=True)
    else:
        game.phase = "found"


def found(game: Draft, move: Found) -> None:
    _found(game, chosen(game.rules, move.chain, game.board.off_board()), automatic=False)


def _found(game: Draft, chain: int, *, automatic: bool) -> None:
    grew = game.grow(chain)
    free_share = (game.transfer(game.turn, chain, shares=1),) if game.bank[chain] else ()
    game.events.append(
        ChainFounded(
            game.turn, grew.chain, automatic, grew.tiles, grew.price, grew.safe, free_share
        )
    )
    start_buying(game)
