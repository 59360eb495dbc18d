"""Who may see what of a state."""

from itertools import repeat, starmap
from typing import Any

from engine.rules.rulesets import check_seat
from engine.seat import view_parts
from engine.seat.view_types import MergerView, View
from engine.state import State
from engine.tiles import touching


def view(state: State, seat: int | None) -> View:
    """What a seat may see; `None` is a spectator."""
    return past_view(state, seat, state)


def past_view(state: State, seat: int | None, latest: State) -> View:
    """The view of a position in a game that now stands at `latest`.

    Once a game is over, its past has no secrets either.
    """
    if seat is not None:
        check_seat(seat, state.players)
    names, board, bonuses = state.rules.chains, state.board, repeat(state.rules.options.bonuses)
    return View(
        **open_to_all(state),
        chains=tuple(map(view_parts.chain, names, board.chains, board.prices, state.bank, bonuses)),
        players=tuple(starmap(view_parts.player, players_seen(state, seat, latest))),
        hand=None if seat is None else view_parts.hand(*_hand_seen(state, seat)),
    )


def open_to_all(state: State) -> dict[str, Any]:
    """The other fields of a `View`."""
    return {
        "move_number": state.move_number,
        "turn_order": state.turn_order,
        "turn": state.turn,
        "to_act": state.to_act,
        "phase": state.phase,
        "tiles_left": len(state.deck) - state.drawn,
        "loose_tiles": view_parts.tiles(state.loose),
        "discarded_tiles": view_parts.tiles(state.discarded),
        "last_tile": state.last_tile,
        "can_end_game": state.board.can_end_game and not state.result,
        "merger": _merger(state),
        "result": state.result,
    }


def _hand_seen(state: State, seat: int) -> view_parts.HandFacts:
    held = state.hands[seat]
    return state.rules.chains, held, state.loose & touching(held), state.board.around(held)


def players_seen(state: State, viewer: int | None, latest: State) -> list[view_parts.PlayerFacts]:
    """By seat, with None for what the viewer may not see."""
    names = state.rules.chains
    all_holdings = latest.result is not None or state.rules.options.holdings == "open"
    return [
        player_seen(state, seat, latest)
        if all_holdings or seat == viewer
        else (names, seat, hand.bit_count(), None, None, None)
        for seat, hand in enumerate(state.hands)
    ]


def player_seen(state: State, seat: int, latest: State) -> view_parts.PlayerFacts:
    """A seat as it sees itself. It sees every other seat as a spectator does."""
    hand = state.hands[seat]
    shown = None if latest.result is None else hand
    return state.rules.chains, seat, hand.bit_count(), state.cash[seat], state.shares[seat], shown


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
        bank_tile=merger.bank_tile,
    )
