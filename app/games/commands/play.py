"""Decisions about a game in play. Each is pure, and leaves the rules to the engine."""

from collections.abc import Sequence
from typing import Any

import engine
from app.games.game import Change, Countdown, Game, changed
from app.runtime.clock import Millis, millis
from boardroom.wire.events import AnyEvent, By
from boardroom.wire.problems import Refusal
from boardroom.wire.table_events import AbortReason, Chat, GameAborted


def start(game: Game, now: Millis) -> Change:
    players = len(game.seats)
    state, events = engine.new_game(game.setup.rules, players, game.setup.deck, first_seat(game))
    return _awaiting(game, now, state, events, "player", seat_count=players, removed=())


def first_seat(game: Game) -> int:
    setup = game.setup
    if setup.first_seat is not None:
        return setup.first_seat
    by_lot = setup.rules.options.start == "empty_board" and not setup.fixed_deck
    return setup.lot % len(game.seats) if by_lot else 0


def players_move(
    game: Game, now: Millis, player: str, number: int, move: engine.Move, invite: str | None = None
) -> Change:
    seat, state = game.own_seat(player, invite), game.state
    if state is None or game.status != "playing":
        raise Refusal("game_not_playing", f"this game is {game.status}, so it takes no moves")
    if number != state.move_number:
        detail = f"the game awaits move {state.move_number}, not {number}; read it again"
        raise Refusal("stale_move", detail)
    if seat in state.resigned:
        raise Refusal("not_your_turn", "you have resigned, and a house bot plays your seat")
    if seat != state.to_act:
        raise Refusal("not_your_turn", f"seat {state.to_act} must move, and you are seat {seat}")
    try:
        return make_move(game, now, move, "player", timeouts=0)
    except engine.IllegalMove as error:
        raise Refusal.of(error) from None


def bots_move(game: Game, now: Millis, number: int, move: engine.Move) -> Change | None:
    """A house bot's move, unless the game has gone on while it was thinking."""
    if game.state is None or game.state.move_number != number or not game.bot_to_act:
        return None
    return make_move(game, now, move, "bot", timeouts=0)


def make_move(game: Game, now: Millis, move: engine.Move, by: By, *, timeouts: int) -> Change:
    assert game.state is not None
    mover, seats = game.state.to_act, game.seats
    assert mover is not None
    state, events = engine.apply(game.state, move)
    if seats[mover].timeouts != timeouts:
        seats = (*seats[:mover], seats[mover]._replace(timeouts=timeouts), *seats[mover + 1 :])
    change = _awaiting(game, now, state, events, by, seats=seats)
    return Change(change.game, change.events, by, move, mover)


def resign(game: Game, now: Millis, seat: int, by: By) -> Change | None:
    if game.state is None or game.status != "playing" or seat in game.resigned:
        return None
    state, events = engine.resign(game.state, seat)
    if state.result or seat == state.to_act:
        change = _awaiting(game, now, state, events, by)
    else:  # Someone else is thinking, and their clock runs on.
        change = changed(game, now, events, by, state=state)
    left = [seat for number, seat in enumerate(game.seats) if number not in state.resigned]
    if not state.result and all(seat.house_bot for seat in left):
        return change.then(abort(change.game, now, "only_bots_left", by))
    return change


def abort(game: Game, now: Millis, reason: AbortReason, by: By) -> Change:
    if not game.is_open:
        raise Refusal("game_not_playing", f"this game is already {game.status}")
    return changed(game, now, [GameAborted(reason)], by, status="aborted", countdown=None)


def say(game: Game, now: Millis, player: str, text: str, invite: str | None = None) -> Change:
    return changed(game, now, [Chat(game.own_seat(player, invite), player, text)], "player")


def _awaiting(
    game: Game, now: Millis, state: engine.State, events: Sequence[AnyEvent], by: By, **fields: Any
) -> Change:
    """A change to a new decision, with a fresh clock if a player must make it."""
    seconds, seat, countdown = game.setup.move_seconds, state.to_act, None
    if seconds and seat is not None and not (game.seats[seat].house_bot or seat in state.resigned):
        countdown = Countdown(now, now + millis(seconds))
    status = "finished" if state.result else "playing"
    return changed(game, now, events, by, state=state, status=status, countdown=countdown, **fields)
