"""The ways in which a state changes: a move, a resignation, and taking that back."""

from collections.abc import Callable, Collection
from typing import Any

from engine.errors import IllegalMove, Malformed, quoted
from engine.events import Event, SeatResigned, SeatReturned
from engine.moves import Move
from engine.rules.rulesets import Rules, check_seat
from engine.rules.teams import side_count, sides_left
from engine.state import State
from engine.turn.buy import buy
from engine.turn.draft import Draft
from engine.turn.merger import choose_defunct, choose_survivor, dispose
from engine.turn.place import found, place
from engine.turn.scoring import end_game

_STEPS: dict[str, Callable[[Draft, Any], None]] = {
    "place": place,
    "found": found,
    "choose_survivor": choose_survivor,
    "choose_defunct": choose_defunct,
    "dispose": dispose,
    "buy": buy,
}


def apply(state: State, move: Move) -> tuple[State, list[Event]]:
    """Make a move for the seat to act, and every step after it that needs no move.

    Raises `IllegalMove` if the rules refuse any part of it.
    """
    if getattr(move, "type", None) != state.phase:
        if not isinstance(move, Move):
            raise Malformed(f"{quoted(move)} is not a move; load_move makes one from JSON", "move")
        awaited = "is over" if state.result else f"awaits a {state.phase} move, not {move.type}"
        raise IllegalMove("wrong_phase", f"the game {awaited}")
    game = Draft(state)
    game.move_number += 1
    _STEPS[move.type](game, move)
    return game.finish()


def resign(state: State, seat: int) -> tuple[State, list[Event]]:
    """Resign a seat, at any time. It is not a move, and doing it twice changes nothing.

    The seat still has its turns, which someone else must play, unless the game ends here.
    """
    check_seat(seat, state.players)
    if state.result:
        raise IllegalMove("wrong_phase", "the game is over")
    if seat in state.resigned:
        return state, []
    game = Draft(state)
    game.resigned = tuple(sorted((*state.resigned, seat)))
    game.events.append(SeatResigned(seat))
    if ends_by_resignation(state.rules, state.players, game.resigned):
        end_game(game, "resignation")
    return game.finish()


def reinstate(state: State, seat: int) -> tuple[State, list[Event]]:
    """Take back a seat's resignation, in a game that has gone on. For any other seat, it changes
    nothing."""
    check_seat(seat, state.players)
    if state.result:
        raise IllegalMove("wrong_phase", "the game is over")
    if seat not in state.resigned:
        return state, []
    resigned = tuple(other for other in state.resigned if other != seat)
    return state._replace(resigned=resigned), [SeatReturned(seat)]


def ends_by_resignation(rules: Rules, players: int, resigned: Collection[int]) -> bool:
    """Whether only one seat is left or, with teams, only one team."""
    return len(sides_left(side_count(rules.options, players), players, resigned)) == 1
