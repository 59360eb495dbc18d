"""The host's powers over a table that waits. Each decision is pure."""

from typing import NamedTuple

from app.games.commands import play, seating
from app.games.game import Change, Game, Seat, changed
from app.players.profiles import HOUSE, Person, house_bot
from app.runtime.clock import Millis
from boardroom.bots.house import HOUSE_BOTS
from boardroom.wire.problems import Refusal
from boardroom.wire.table_events import PlayerInvited
from engine.internal import MIN_PLAYERS, quoted

MAX_REMOVALS = 100
"""Each is remembered in every snapshot until the start."""


class Invitee(NamedTuple):
    person: Person
    has_account: bool
    field: str = "player"
    """Where the request named them."""


def min_seats(game: Game) -> int:
    """The fewest players with whom the host may start."""
    conditions = (seat.min_seats for seat in game.seats if not seat.held)
    return max(MIN_PLAYERS, 1 + (game.setup.first_seat or 0), *conditions)


def start_early(game: Game, now: Millis, player: str, invite: str | None = None) -> Change:
    _check_host(game, player, invite)
    present = [seat for seat in game.seats if not seat.held]
    if len(present) < (needed := min_seats(game)):
        advice = "wait for more" if game.setup.rated else "wait for more, or add a house bot"
        raise Refusal("not_enough_players", f"this game needs {needed} players; {advice}")
    if all(seat.house_bot for seat in present):
        raise Refusal("not_enough_players", "one player must not be a house bot; wait for one")
    change = seating.free_all(game, now, lambda seat: seat.held)
    return change.then(play.start(change.game, now))


def add_bot(game: Game, now: Millis, player: str, name: str, invite: str | None = None) -> Change:
    _check_host(game, player, invite)
    bot = bot_named(name, "name")
    if game.setup.rated:
        raise Refusal("rated_game", "house bots cannot sit in a rated game")
    if sum(seat.house_bot for seat in game.seats) + 1 == game.seat_count:
        raise Refusal("game_full", "the last seat is not for a house bot")
    change = seating.without_the_departed(game, now)
    return change.then(seating.sit(change.game, now, bot, _place_to_fill(change.game)))


def invite_player(
    game: Game, now: Millis, player: str, invitee: Invitee, invite: str | None = None
) -> Change | None:
    """Inviting someone who has a seat, or has one held, changes nothing."""
    _check_host(game, player, invite)
    if game.place_of(invitee.person.player.id) is not None:
        return None
    change = seating.without_the_departed(game, now)
    return change.then(hold(change.game, now, invitee))


def hold(game: Game, now: Millis, invitee: Invitee) -> Change:
    player = invitee.person.player.id
    if player == game.host:
        raise Refusal.invalid(invitee.field, "is you, and you need no invitation")
    if game.setup.rated and not invitee.has_account:
        detail = "rated games are for accounts, and this player is a guest"
        raise Refusal("account_required", detail, field=invitee.field)
    place = game.declined_by(player)
    place = _place_to_fill(game) if place is None else place
    return changed(
        game,
        now,
        [PlayerInvited(place, player)],
        "player",
        seats=game.seats_with(place, Seat(player, held=True, invited=True)),
        people={**game.people, player: invitee.person},
        removed=tuple(other for other in game.removed if other != player),
    )


def remove(game: Game, now: Millis, player: str, target: str, invite: str | None = None) -> Change:
    """Remove a player or a house bot, or open a declined seat. Of two like bots, the later goes."""
    _check_host(game, player, invite)
    if (declined := game.declined_by(target)) is not None:
        return seating.free(game, now, declined, "player", removed=True)
    places = [place for place, seat in enumerate(game.seats) if seat.player == target]
    if not places:
        raise Refusal("player_not_found", "no one with this id has a seat in this game")
    if target != player and not target.startswith(HOUSE):
        if len(game.removed) >= MAX_REMOVALS:
            detail = (
                f"you have removed {MAX_REMOVALS} players here; cancel, and make a private game"
            )
            raise Refusal("too_many_removals", detail)
        game = game._replace(removed=(*game.removed, target))
    return seating.vacate(game, now, places[-1], "player", removed=target != player)


def cancel(game: Game, now: Millis, player: str, invite: str | None = None) -> Change:
    _check_host(game, player, invite)
    return play.abort(game, now, "cancelled", "player")


def bot_named(name: str, field: str) -> Person:
    if name not in HOUSE_BOTS:
        reason = f"{quoted(name)} is not a house bot; use one of {', '.join(HOUSE_BOTS)}"
        raise Refusal.invalid(field, reason)
    return house_bot(HOUSE + name)


def _check_host(game: Game, player: str, invite: str | None) -> None:
    if not game.is_organiser(player):
        game.own_seat(player, invite)
    if game.setup.matchmade:
        raise Refusal(
            "not_the_host", "a matchmade table starts by itself, so it has no such powers"
        )
    if player != game.host:
        raise Refusal("not_the_host", "only the game's host may do this")
    if game.status != "waiting":
        raise Refusal("game_not_waiting", f"this game is already {game.status}")


def _place_to_fill(game: Game) -> int:
    """A declined seat, or else the next that is free."""
    declined = (place for place, seat in enumerate(game.seats) if seat.declined)
    if (place := next(declined, len(game.seats))) >= game.seat_count:
        raise Refusal("game_full", "every seat is taken or held; remove someone first")
    return place
