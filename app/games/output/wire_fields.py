"""A game in the API's terms: the fields of `wire.Game` and `wire.GameSummary`."""

from datetime import datetime
from typing import Any

from app.games.commands.hosting import min_seats
from app.games.commands.matching import open_to
from app.games.game import FREE, Game
from app.games.output import secret_filter
from app.runtime.clock import Millis, as_datetime
from boardroom.wire import games as wire


def game_for(game: Game, player: str | None, latest: Game, *, previews: bool = False) -> wire.Game:
    seat, organiser = game.seat_of(player), game.is_organiser(player)
    return wire.Game(
        **table_fields(game),
        seq=game.seq,
        deadline=deadline_of(game),
        you=seat,
        invite=secret_filter.invite_for(game, seat, organiser=organiser),
        watch_invite=secret_filter.watch_invite_for(game, seat, organiser=organiser),
        deck_hash=game.setup.deck_hash,
        state=secret_filter.view_for(game, seat, latest),
        legal_moves=secret_filter.legal_moves_for(game, seat),
        previews=secret_filter.previews_for(game, seat) if previews else None,
    )


def summary_for(game: Game, seat: int | None) -> wire.GameSummary:
    state = game.state
    return wire.GameSummary(
        **table_fields(game),
        seq=game.seq,
        deadline=deadline_of(game),
        you=seat,
        move_number=state.move_number if state else None,
        to_act=game.to_act,
        result=state.result if state else None,
    )


def table_fields(game: Game) -> dict[str, Any]:
    """The fields that are the same for every viewer, and that no ordinary move changes."""
    setup = game.setup
    taken: list[wire.Seat] = []
    held: list[wire.Seat] = []
    declined: list[wire.Seat] = []
    for number, seat in enumerate(game.seats):
        if seat == FREE:
            continue
        player, resigned = game.people[seat.player].player, number in game.resigned
        shown = wire.Seat(
            number,
            player,
            resigned,
            seat.house_bot,
            game.timed_out(number),
            decline_reason=seat.decline_reason,
            gone=game.people[seat.player].gone,
            team=setup.rules.team_of(number),
        )
        (declined if seat.declined else held if seat.held else taken).append(shown)
    banks = tuple(game.bank_of(number) / 1000 for number in range(len(game.seats)))
    return {
        "id": game.id,
        "status": game.status,
        "ruleset": setup.rules.id,
        "options": setup.rules.options,
        "fixed_deck": setup.fixed_deck or setup.first_seat is not None,
        "own_deck": setup.fixed_deck,
        "first_seat": setup.first_seat,
        "seat_count": game.seat_count,
        "host": game.host,
        "created_at": as_datetime(setup.created_at),
        "seats": tuple(taken),
        "held_seats": tuple(held),
        "visibility": setup.visibility,
        "clock": wire.Clock(setup.move_seconds) if setup.move_seconds else None,
        "rated": game.is_rated,
        "matchmade": setup.matchmade,
        "rematch": game.rematch,
        "rematch_of": None if setup.invite else setup.rematch_of,
        "label": game.label,
        "organiser": game.people[setup.organiser].player if setup.organiser else None,
        "shuffle_seats": setup.seat_lot is not None,
        "bank_seconds": setup.bank_seconds,
        "banks": banks if setup.bank_seconds else None,
        "invited": tuple(seat.player for seat in game.seats if seat.invited),
        "declined_seats": tuple(declined),
        "open_to": open_to(game),
        "fill_asked": tuple(number for number, seat in enumerate(game.seats) if seat.fill_asked),
        "min_seats": min_seats(game),
        "removed": game.removed,
        "fill_at": _moment(game.fill_at),
        "organiser_chats": setup.organiser_chats,
        "tournament": setup.tournament,
        "pace": ("daily" if setup.daily else "live") if setup.matchmade else None,
        "expires_at": _moment(game.expires_at) if game.status == "waiting" else None,
        **_absence_fields(game),
    }


def _absence_fields(game: Game) -> dict[str, Any]:
    seats = dict(enumerate(game.seats)) if game.status == "playing" else {}
    pauses = {number: seat.pause_seconds for number, seat in seats.items() if seat.pause_seconds}
    return {
        "paused_until": _moment(game.paused_until),
        "pause_asked": tuple(pauses),
        "pause_seconds": min(pauses.values(), default=None),
        "resume_asked": tuple(number for number, seat in seats.items() if seat.resume_asked),
        "may_return": tuple(filter(game.may_return, seats)),
    }


def _moment(time: Millis | None) -> datetime | None:
    return as_datetime(time) if time else None


def deadline_of(game: Game) -> datetime | None:
    return as_datetime(game.countdown.deadline + game.countdown.owed) if game.countdown else None
