"""Taking a seat and giving it up. Each decision is pure."""

from collections.abc import Callable, Collection

from app.games.commands import matching, play
from app.games.game import FREE, STAND_IN, Change, Game, Seat, changed, without_free_end
from app.players.profiles import HOUSE, Person, house_bot
from app.players.tokens import Caller
from app.runtime.clock import DAY, Millis
from boardroom.wire.events import By
from boardroom.wire.games import Opponents
from boardroom.wire.problems import Refusal
from boardroom.wire.table_events import (
    DeclineReason,
    FillAsked,
    HostChanged,
    InvitationDeclined,
    PlayerInvited,
    PlayerJoined,
    PlayerLeft,
    TableEvent,
)
from engine.internal import MIN_PLAYERS

FILL_AFTER: Millis = 30_000
"""From the first request for house bots until they come, unless everyone asks sooner. At a daily
table it is a day, so that those who are away can see it coming too."""


def join(
    game: Game,
    now: Millis,
    caller: Caller,
    invite: str | None = None,
    opponents: Opponents = "any",
    min_seats: int = MIN_PLAYERS,
) -> Change | None:
    """Accept a held seat, take back a declined one, or take the next that is free."""
    game.check_visible(caller.id, invite)
    if game.seat_of(caller.id) is not None:
        return None
    if game.status == "aborted":
        raise Refusal("game_not_playing", "this game was aborted; join or create another")
    change = without_the_departed(game, now)
    game, place = change.game, change.game.place_of(caller.id)
    if place is None:
        place = game.declined_by(caller.id)
    if place is None and game.free_place() is None:
        raise Refusal("game_full", "every seat is taken or held; join or create another game")
    if caller.id in game.removed:
        raise Refusal("removed_from_game", "the host has removed you from this game")
    if not game.admits(caller.id, invite):
        raise Refusal("not_a_player", "you may watch this game, but a seat needs its own invite")
    check_may_play_rated(caller, rated=game.setup.rated)
    if min_seats > game.seat_count:
        raise Refusal.invalid("min_seats", f"must be at most this game's {game.seat_count} seats")
    if game.setup.matchmade:
        matching.check_suits(game, caller.player.kind, opponents)
    invited = place is not None and game.seats[place].invited
    seat = Seat(caller.id, invited=invited, opponents=opponents, min_seats=min_seats)
    return change.then(sit(game, now, Person(caller.player), place, seat))


def check_may_play_rated(caller: Caller, *, rated: bool) -> None:
    if rated and not caller.has_account:
        detail = "rated games are for accounts; set a username and password with PATCH /v1/me"
        raise Refusal("account_required", detail)


def sit(
    game: Game, now: Millis, person: Person, place: int | None = None, seat: Seat | None = None
) -> Change:
    """Seat someone in a given place, or in the first that is free. A full table starts."""
    player, place = person.player.id, game.free_place() if place is None else place
    assert place is not None
    seats, people = (
        game.seats_with(place, (seat or Seat(player))._replace(sat_at=now)),
        {**game.people, player: person},
    )
    change = changed(game, now, [PlayerJoined(place, player)], "player", seats=seats, people=people)
    if sum(not seat.held for seat in seats) == game.seat_count:
        return change.then(play.start(change.game, now))
    return change


def leave(
    game: Game,
    now: Millis,
    player: str,
    invite: str | None = None,
    reason: DeclineReason | None = None,
) -> Change | None:
    """Free a waiting seat, or decline a held one. It never resigns."""
    if game.status == "waiting" and (place := game.place_of(player)) is not None:
        return vacate(game, now, place, "player", reason=reason)
    if game.declined_by(player) is not None and player not in game.removed:
        return None
    game.own_seat(player, invite)
    advice = "; you keep your seat unless you `resign`" if game.is_open else ""
    raise Refusal("game_not_waiting", f"this game is already {game.status}{advice}")


def leave_absent(game: Game, now: Millis, player: str) -> Change | None:
    """Free the seat of someone who has gone away, unless the game has started meanwhile."""
    place = game.place_of(player) if game.status == "waiting" else None
    return None if place is None else vacate(game, now, place, "clock")


def decline_from(game: Game, now: Millis, player: str, host: str) -> Change | None:
    """Decline a seat that this host holds for a player, unless it has been accepted meanwhile."""
    place = game.place_of(player) if game.status == "waiting" and game.host == host else None
    held = place is not None and game.seats[place].held
    return leave(game, now, player) if held else None


def vacate(
    game: Game,
    now: Millis,
    place: int,
    by: By,
    *,
    removed: bool = False,
    reason: DeclineReason | None = None,
) -> Change:
    """Take a player from a waiting table. A seat that they were invited to stays closed."""
    return _filled_if_agreed(_take_off(game, now, place, by, removed=removed, reason=reason), now)


def without_the_absent(game: Game, now: Millis, absent: Collection[str]) -> Change:
    """For a game that would otherwise start around players who have gone.

    A public table frees their seats. Where others cannot simply take their place, each seat is held
    instead, as if they had been invited by no one in particular.
    """
    change = Change(game, (), "clock")
    for player in sorted(absent, key=lambda player: player == game.host):
        game = change.game
        if game.status != "waiting" or (place := game.seat_of(player)) is None:
            continue
        if game.setup.invite or game.seats[place].invited:
            seats = game.seats_with(place, Seat(player, held=True, invited=True))
            change = change.then(
                changed(game, now, [PlayerInvited(place, player)], "clock", seats=seats)
            )
        else:
            change = change.then(_take_off(game, now, place, "clock", removed=False))
    return change


def _take_off(
    game: Game,
    now: Millis,
    place: int,
    by: By,
    *,
    removed: bool,
    reason: DeclineReason | None = None,
) -> Change:
    seat, offered_by = game.seats[place], game.setup.offered_by
    if offered_by and offered_by[-1] != seat.player and by == "player" and not removed:
        game = game._replace(declined_rematch=tuple({*game.declined_rematch, seat.player}))
    if seat.invited:
        closed = Seat(seat.player, held=True, invited=True, declined=True, decline_reason=reason)
        left: TableEvent = InvitationDeclined(place, seat.player, removed, reason)
        change = changed(game, now, [left], by, seats=game.seats_with(place, closed))
    else:
        change = free(game, now, place, by, removed=removed, reason=reason)
    game = change.game
    if seat.player == game.host and not game.is_organiser(seat.player):
        heir = next((s.player for s in game.seats if not s.house_bot and not s.held), None)
        if heir is None:
            return change.then(play.abort(game._replace(host=None), now, "empty", by))
        change = change.then(changed(game, now, [HostChanged(heir)], by, host=heir))
    return change


def free(
    game: Game,
    now: Millis,
    place: int,
    by: By,
    *,
    removed: bool,
    reason: DeclineReason | None = None,
) -> Change:
    """Open a seat to anyone. Later seats move up, unless that would change their teams."""
    left = PlayerLeft(place, game.seats[place].player, removed, reason)
    if game.setup.rules.options.teams == "none":
        seats = game.seats[:place] + game.seats[place + 1 :]
    else:
        seats = without_free_end(game.seats_with(place, FREE))
    return changed(game, now, [left], by, seats=seats)


def free_all(game: Game, now: Millis, which: Callable[[Seat], bool]) -> Change:
    change = Change(game, (), "player")
    for place, seat in reversed(list(enumerate(game.seats))):
        if seat != FREE and which(seat):
            change = change.then(free(change.game, now, place, "player", removed=True))
    return change


def without_the_departed(game: Game, now: Millis) -> Change:
    """A rematch may hold a seat for someone who has since been deleted or banned."""
    return free_all(game, now, lambda s: s.held and not s.invited and game.people[s.player].gone)


def ask_to_fill(game: Game, now: Millis, player: str, invite: str | None = None) -> Change | None:
    place = game.own_seat(player, invite)
    if not game.setup.matchmade:
        raise Refusal("not_matchmade", "only the host of this table can add house bots")
    if game.setup.rated:
        raise Refusal("rated_game", "house bots cannot sit in a rated game")
    if game.status == "aborted":
        raise Refusal("game_not_waiting", "this game is already aborted")
    if game.status != "waiting" or game.seats[place].fill_asked:
        return None
    seats = game.seats_with(place, game.seats[place]._replace(fill_asked=True))
    asked = FillAsked(place, player)
    fill_at = game.fill_at or now + (DAY if game.setup.daily else FILL_AFTER)
    return _filled_if_agreed(
        changed(game, now, [asked], "player", seats=seats, fill_at=fill_at), now
    )


def fill(game: Game, now: Millis, by: By) -> Change:
    """Give the free seats to house bots. Whoever wanted only people, and has not changed their
    mind, loses their seat rather than be made to play them."""
    change = Change(game, (), by)
    for seat in game.seats:
        if seat.opponents == "humans" and not seat.fill_asked:
            place = change.game.own_seat(seat.player)
            change = change.then(_take_off(change.game, now, place, by, removed=False))
    while change.game.status == "waiting":
        change = change.then(sit(change.game, now, house_bot(HOUSE + STAND_IN)))
    return change


def _filled_if_agreed(change: Change, now: Millis) -> Change:
    """The countdown ends at once if all have asked, and is called off if all who had are gone."""
    game, asked = change.game, [seat.fill_asked for seat in change.game.seats]
    if not any(asked):
        return change._replace(game=game._replace(fill_at=None))
    return change.then(fill(game, now, change.by)) if all(asked) else change
