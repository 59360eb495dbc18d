"""Who may see what of a state."""

from collections.abc import Iterable
from itertools import starmap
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
    return View(
        **open_to_all(state),
        chains=tuple(starmap(view_parts.chain, chains_seen(state))),
        players=tuple(starmap(view_parts.player, players_seen(state, seat, latest))),
        hand=None if seat is None else view_parts.hand(*hand_seen(state, seat)),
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


def chains_seen(state: State) -> Iterable[view_parts.ChainFacts]:
    return zip(state.rules.chains, state.board.chains, state.board.prices, state.bank, strict=True)


def hand_seen(state: State, seat: int) -> view_parts.HandFacts:
    held = state.hands[seat]
    return state.rules.chains, held, state.loose & touching(held), state.board.around(held)


def players_seen(state: State, viewer: int | None, latest: State) -> list[view_parts.PlayerFacts]:
    """By seat, with None for what the viewer may not see."""
    over, names = latest.result is not None, state.rules.chains
    all_holdings = over or state.rules.options.holdings == "open"
    return [
        (
            names,
            seat,
            hand.bit_count(),
            state.cash[seat],
            state.shares[seat],
            hand if over else None,
        )
        if all_holdings or seat == viewer
        else (names, seat, hand.bit_count(), None, None, None)
        for seat, hand in enumerate(state.hands)
    ]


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
    )
