"""The host's powers over a table that waits. Each decision is pure."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from app.games.commands import play, seating
from app.games.game import FREE, Change, Game, Seat, changed, without_free_end
from app.players.profiles import HOUSE, Person, house_bot
from app.runtime.clock import Millis
from boardroom.bots.house import HOUSE_BOTS
from boardroom.wire.problems import Refusal
from boardroom.wire.table_events import PlayerInvited, SeatsArranged
from engine.internal import quoted, side_count, table_sizes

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
    fewest = max([1 + (game.setup.first_seat or 0), *conditions])
    return next(size for size in table_sizes(game.setup.rules.options) if size >= fewest)


def start_early(game: Game, now: Millis, player: str, invite: str | None = None) -> Change:
    _check_host(game, player, invite)
    present = [seat for seat in game.seats if not seat.held]
    if len(present) < (needed := min_seats(game)):
        advice = "wait for more" if game.setup.rated else "wait for more, or add a house bot"
        raise Refusal("not_enough_players", f"this game needs {needed} players; {advice}")
    if all(seat.house_bot for seat in present):
        raise Refusal("not_enough_players", "one player must not be a house bot; wait for one")
    change = seating.free_all(game, now, lambda seat: seat.held)
    if game.setup.rules.options.teams != "none":
        change = change.then(_seated_as(change.game, now, _teams_in_turn(change.game)))
    return change.then(play.start(change.game, now))


def _teams_in_turn(game: Game) -> list[Seat]:
    """The taken seats with no gap between them, and everyone still in their team."""
    count = side_count(game.setup.rules.options, game.seat_count)
    teams = [[seat for seat in game.seats[team::count] if seat != FREE] for team in range(count)]
    if len(set(map(len, teams))) > 1:
        sizes = " and ".join(str(len(team)) for team in teams)
        detail = f"the teams have {sizes} players; wait for more, or arrange the seats evenly"
        raise Refusal("not_enough_players", detail)
    return [seat for one_of_each in zip(*teams, strict=True) for seat in one_of_each]


def arrange(
    game: Game, now: Millis, player: str, players: Sequence[str | None], invite: str | None = None
) -> Change | None:
    """Put the taken, held and declined seats in a new order. None stands for a free seat."""
    _check_host(game, player, invite)
    if game.setup.rated:
        raise Refusal("rated_game", "no one chooses the order of the seats in a rated game")
    if len(players) > game.seat_count:
        raise Refusal.invalid("players", f"must list at most this game's {game.seat_count} seats")
    unplaced = [seat for seat in game.seats if seat != FREE]
    wanted = Counter(each for each in players if each is not None)
    if wanted != Counter(seat.player for seat in unplaced):
        there = ", ".join(seat.player for seat in unplaced) or "no one"
        raise Refusal.invalid("players", f"must list who is at the table now, which is {there}")
    seats = []
    for each in players:
        seats.append(next((seat for seat in unplaced if seat.player == each), FREE))
        if each is not None:
            unplaced.remove(seats[-1])
    if FREE in without_free_end(seats) and game.setup.rules.options.teams == "none":
        raise Refusal.invalid("players", "can leave a gap between seats only in a game with teams")
    change = _seated_as(game, now, seats)
    return change if change.events else None


def _seated_as(game: Game, now: Millis, order: Sequence[Seat]) -> Change:
    if (seats := without_free_end(order)) == game.seats:
        return Change(game, (), "player")
    arranged = SeatsArranged(tuple(None if seat == FREE else seat.player for seat in seats))
    return changed(game, now, [arranged], "player", seats=seats)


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
    """A declined seat, or else the first that is free."""
    declined = (place for place, seat in enumerate(game.seats) if seat.declined and seat != FREE)
    if (place := next(declined, game.free_place())) is None:
        raise Refusal("game_full", "every seat is taken or held; remove someone first")
    return place
