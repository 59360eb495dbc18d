"""What a seat's knowledge says about the state, and about the hands that it cannot see."""

from engine.board import board_of
from engine.rules.rulesets import Rules
from engine.seat.knowledge import Knowledge
from engine.seat.view_types import MergerView
from engine.state import Merger, State
from engine.tiles import TILES, TileSet, connected, tile_set, tiles_in


def skipped_place(state: State) -> bool:
    """Whether the seat whose turn it is had no playable tile."""
    return state.phase == "buy" and state.idle_turns > 0


def cleared_of_dead_tiles(state: State) -> tuple[int, ...]:
    """The seats that are known to have begun this turn with no dead tile."""
    when = state.rules.options.dead_tiles
    if when != "repeat_at_draw":
        return state.turn_order if when == "every_turn" else ()
    # The board is unchanged since the last seat that placed a tile drew its new one.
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


def without_secrets(known: Knowledge) -> State:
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
        drawn=len(TILES) - view.tiles_left,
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
        bank_tile=seen.bank_tile,
    )
