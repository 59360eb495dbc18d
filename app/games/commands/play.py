"""Decisions about a game in play. Each is pure, and leaves the rules to the engine."""

from collections.abc import Iterable, Sequence
from itertools import permutations
from typing import Any

import engine
from app.games.commands.outages import Outage, time_lost
from app.games.game import Change, Countdown, Game, Seat, changed
from app.runtime.clock import Millis, as_datetime, millis
from boardroom.wire.events import AnyEvent, By
from boardroom.wire.problems import Refusal
from boardroom.wire.table_events import AbortReason, Chat, GameAborted, OrganiserChat, SeatsShuffled
from engine.events import TurnStarted
from engine.internal import side_count


def start(game: Game, now: Millis) -> Change:
    setup, players = game.setup, tuple(seat.player for seat in game.seats)
    shuffled: list[AnyEvent] = []
    if setup.seat_lot is not None:
        orders = _seat_orders(setup.rules, len(players))
        players = tuple(players[place] for place in orders[setup.seat_lot % len(orders)])
        shuffled.append(SeatsShuffled(players))
    unmoved = setup.rated or setup.tournament is not None
    game = game._replace(seats=tuple(Seat(player, unmoved=unmoved) for player in players))
    state, events = engine.new_game(setup.rules, len(players), setup.deck, first_seat(game))
    told = [*shuffled, *events]
    game = game._replace(seat_count=len(players), removed=(), fill_at=None, declined_rematch=())
    return _awaiting(game, now, state, told, "player")


def _seat_orders(rules: engine.Rules, players: int) -> list[tuple[int, ...]]:
    """Every order of the seats in which partners stay partners, and so still alternate."""
    sides = side_count(rules.options, players)
    return [
        order
        for order in permutations(range(players))
        if all((order[seat] - order[seat - sides]) % sides == 0 for seat in range(sides, players))
    ]


def first_seat(game: Game) -> int:
    setup = game.setup
    if setup.first_seat is not None:
        return setup.first_seat
    by_lot = setup.rules.options.start == "empty_board" and not setup.fixed_deck
    return setup.lot % len(game.seats) if by_lot else 0


def players_move(
    game: Game,
    now: Millis,
    player: str,
    number: int,
    move: engine.Move,
    invite: str | None = None,
    outages: Sequence[Outage] = (),
    *,
    by_order: bool = False,
) -> Change:
    """A move `by_order` does not show that its player is back, so it ends no run of timeouts."""
    place = seat_to_move(game, player, number, invite)
    seat = game.seats[place]
    if by_order:
        seat = seat._replace(unmoved=False, ordered_moves=seat.ordered_moves + 1)
    elif seat.timeouts or seat.unmoved:
        seat = seat._replace(timeouts=0, missed_turn=False, unmoved=False)
    if game.setup.bank_seconds and game.countdown:
        since, deadline, _ = game.countdown
        left, bank = deadline + time_lost(since, outages) - now, game.bank_of(place)
        seat = seat._replace(spent=seat.spent + bank - max(0, min(left, bank)))
    try:
        return make_move(game, now, move, "player", seat)
    except engine.IllegalMove as error:
        raise Refusal.of(error) from None


def seat_to_move(game: Game, player: str, number: int, invite: str | None = None) -> int:
    """The player's seat. Refuses unless the game awaits this move from it."""
    seat, state = game.own_seat(player, invite), game.state
    if state is None or game.status != "playing":
        raise Refusal("game_not_playing", f"this game is {game.status}, so it takes no moves")
    if number != state.move_number:
        detail = f"the game awaits move {state.move_number}, not {number}; read it again"
        raise Refusal("stale_move", detail)
    check_in_play(game, seat)
    if game.paused_until:
        detail = "this game is paused; it goes on by itself, or once all have asked to `resume`"
        raise Refusal("game_paused", detail, until=as_datetime(game.paused_until))
    if seat != state.to_act:
        raise Refusal("not_your_turn", f"seat {state.to_act} must move, and you are seat {seat}")
    return seat


def check_in_play(game: Game, seat: int) -> None:
    if game.status != "playing":
        raise Refusal("game_not_playing", f"this game is {game.status}")
    if seat in game.resigned:
        advice = "; `return` takes it back" if game.may_return(seat) else ""
        raise Refusal(
            "not_your_turn", f"you have resigned, and a house bot plays your seat{advice}"
        )


def bots_move(game: Game, now: Millis, number: int, move: engine.Move) -> Change | None:
    """A house bot's move, unless the game has gone on while it was thinking."""
    if game.state is None or game.state.move_number != number or not game.bot_to_act:
        return None
    return make_move(game, now, move, "bot")


def make_move(
    game: Game, now: Millis, move: engine.Move, by: By, seat: Seat | None = None
) -> Change:
    """`seat` is the mover's as the move leaves it, if it may differ."""
    assert game.state is not None
    mover, seats = game.state.to_act, game.seats
    assert mover is not None
    state, events = engine.apply(game.state, move)
    if seat and seat != seats[mover]:
        seats = game.seats_with(mover, seat)
    if any(s.missed_turn or s.pause_seconds for s in seats) and starts_a_turn(events):
        seats = tuple(each._replace(missed_turn=False, pause_seconds=0) for each in seats)
    change = _awaiting(game, now, state, events, by, seats=seats)
    return Change(change.game, change.events, by, move, mover)


def starts_a_turn(events: Iterable[AnyEvent]) -> bool:
    return TurnStarted in map(type, events)


def no_show(game: Game, now: Millis, seat: int, by: By) -> Change | None:
    """Call off a rated game, if this seat has gone before its first move. A tournament's game
    is never called off, or any entrant could void it."""
    if not game.seats[seat].unmoved or game.setup.tournament:
        return None
    return abort(game, now, "no_show", by, seat)


def players_resignation(
    game: Game, now: Millis, player: str, invite: str | None = None
) -> Change | None:
    """Resigning again changes nothing, even once the game is over."""
    seat = game.own_seat(player, invite)
    if game.status != "playing" and seat not in game.resigned:
        advice = "; `leave` frees your seat" if game.is_open else ""
        raise Refusal("game_not_playing", f"this game is {game.status}{advice}")
    return resign(game, now, seat, "player")


def resign(game: Game, now: Millis, seat: int, by: By) -> Change | None:
    if game.state is None or game.status != "playing" or seat in game.resigned:
        return None
    if called_off := no_show(game, now, seat, by):
        return called_off
    state, events = engine.resign(game.state, seat)
    unasked = game.seats[seat]._replace(pause_seconds=0, resume_asked=False)
    game = game._replace(seats=game.seats_with(seat, unasked))
    if state.result or seat == state.to_act:
        change = _awaiting(game, now, state, events, by)
    else:  # Someone else is thinking, and their clock runs on.
        change = changed(game, now, events, by, state=state)
    left = [seat for number, seat in enumerate(game.seats) if number not in state.resigned]
    if not state.result and all(seat.house_bot for seat in left):
        return change.then(abort(change.game, now, "only_bots_left", by))
    return change


def come_back(game: Game, now: Millis, player: str, invite: str | None = None) -> Change | None:
    """Take back a seat that the clock resigned. For a seat that is in play, it changes nothing."""
    seat = game.own_seat(player, invite)
    if game.state is None or game.status != "playing":
        raise Refusal("game_not_playing", f"this game is {game.status}")
    if seat not in game.resigned:
        return None
    if not game.timed_out(seat):
        raise Refusal("cannot_return", "only a seat that the clock resigned can be taken back")
    if not game.may_return(seat):
        raise Refusal(
            "cannot_return", "a seat in a rated game, or a tournament's, is lost for good"
        )
    state, events = engine.reinstate(game.state, seat)
    seats = game.seats_with(seat, Seat(player, spent=game.seats[seat].spent))
    if seat == state.to_act:
        return _awaiting(game, now, state, events, "player", seats=seats)
    return changed(game, now, events, "player", state=state, seats=seats)


def remove(game: Game, now: Millis, player: str) -> Change | None:
    """Resign the seat of a player who has been removed from the tournament, so that they hold up
    no round. A rated game in which the organiser plays goes on, or they could void a loss."""
    place = game.seat_of(player)
    if place is None or (game.is_rated and game.seat_of(game.host) is not None):
        return None
    seats = game.seats_with(place, game.seats[place]._replace(removed=True))
    return resign(game._replace(seats=seats), now, place, "operator")


def abort(game: Game, now: Millis, reason: AbortReason, by: By, seat: int | None = None) -> Change:
    if not game.is_open:
        raise Refusal("game_not_playing", f"this game is already {game.status}")
    stopped = dict.fromkeys(("countdown", "fill_at", "paused_until"))
    return changed(game, now, [GameAborted(reason, seat)], by, status="aborted", **stopped)


def say(game: Game, now: Millis, player: str, text: str, invite: str | None = None) -> Change:
    if game.seat_of(player) is None and game.takes_part_in_chat(player):
        return changed(game, now, [OrganiserChat(player, text)], "player")
    return changed(game, now, [Chat(game.own_seat(player, invite), player, text)], "player")


def _awaiting(
    game: Game, now: Millis, state: engine.State, events: Sequence[AnyEvent], by: By, **fields: Any
) -> Change:
    """A change to a new decision, with a fresh clock if a player must make it. In a slow game,
    one who has already run out of time in this turn gets none."""
    seconds, seat, countdown = game.setup.move_seconds, state.to_act, None
    seats = fields.get("seats", game.seats)
    if seconds and seat is not None and not (seats[seat].house_bot or seat in state.resigned):
        bank = millis(game.setup.bank_seconds or 0) - seats[seat].spent
        allowed = 0 if seats[seat].missed_turn and game.setup.is_slow else millis(seconds) + bank
        since = game.paused_until or now
        countdown = Countdown(since, since + allowed)
    if state.result:
        fields |= {"status": "finished", "paused_until": None}
    else:
        fields["status"] = "playing"
    return changed(game, now, events, by, state=state, countdown=countdown, **fields)
