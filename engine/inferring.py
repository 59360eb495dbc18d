"""What a position says about the hands that a seat cannot see."""

from engine.board import board_of
from engine.state import State
from engine.tiles import TileSet, connected, tiles_in


def skipped_place(state: State) -> bool:
    """Whether the seat whose turn it is had no playable tile."""
    return state.phase == "buy" and state.idle_turns > 0


def cleared_of_dead_tiles(state: State) -> tuple[int, ...]:
    """The seats that are known to have begun this turn with no dead tile."""
    when = state.rules.options.dead_tiles
    if when != "repeat_at_draw":
        return state.turn_order if when == "every_turn" else ()
    # The board has stood still since the last seat to place a tile drew.
    draws = state.idle_turns + (0 if skipped_place(state) else 1)
    place = state.turn_order.index(state.turn)
    return (state.turn_order[place:] + state.turn_order[:place])[-draws:]


def dead_when_turn_began(state: State) -> TileSet:
    """Take back this turn's tile, if a chain has it, and the chain falls into its old parts."""
    board, tile = state.board, state.last_tile
    if not board.dead or state.phase != "buy" or skipped_place(state) or tile is None:
        return board.dead
    grown = next((chain for chain in board.chains if chain & tile.bit), 0)
    parts = [connected(near.bit, grown ^ tile.bit) for near in tiles_in(tile.neighbours & grown)]
    # At most one part was safe, or the tile would have been dead itself.
    largest = max(parts, key=int.bit_count, default=0)
    return board_of(tuple([largest if chain == grown else chain for chain in board.chains])).dead
