"""From a seat's knowledge back to a state."""

from engine.board import board_of
from engine.knowing import Knowledge
from engine.rules import Rules
from engine.state import Merger, State
from engine.tiles import TILES, tile_set
from engine.views import MergerView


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
    )
