"""Step 3 of a turn: drawing, and replacing dead tiles."""

from engine.events import TilesDiscarded, TilesDrawn
from engine.rules.figures import HAND_SIZE
from engine.tiles import tile_set, tiles_in
from engine.turn.draft import Draft


def refill_hands(game: Draft) -> None:
    when = game.rules.options.dead_tiles
    if when == "once_at_draw" or not game.board.dead:
        _discard_dead(game, game.turn)
        draw(game, game.turn)
        return
    for seat in game.seats_from_turn() if when == "every_turn" else (game.turn,):
        _discard_dead(game, seat)
        while draw(game, seat) and _discard_dead(game, seat):
            pass


def draw(game: Draft, seat: int) -> bool:
    """Draw back up to a full hand, as far as the deck lasts. Says whether any tile was drawn."""
    hand = game.hands[seat]
    tiles = game.deck[game.drawn : game.drawn + HAND_SIZE - hand.bit_count()]
    if tiles:
        game.drawn += len(tiles)
        game.set_hand(seat, hand | tile_set(tiles))
        game.events.append(TilesDrawn(seat, len(tiles), tiles, len(game.deck) - game.drawn))
    return bool(tiles)


def _discard_dead(game: Draft, seat: int) -> bool:
    dead = game.hands[seat] & game.board.dead
    if dead:
        game.set_hand(seat, game.hands[seat] ^ dead)
        game.discarded |= dead
        game.events.append(TilesDiscarded(seat, tiles_in(dead)))
    return bool(dead)
