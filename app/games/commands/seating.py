"""Decisions about who sits where, before a game starts. Each is pure."""

from collections.abc import Callable

from app.games.commands import play
from app.games.game import Change, Game, Seat, changed
from app.players.profiles import HOUSE, Person, house_bot
from app.players.tokens import Caller
from app.runtime.clock import Millis
from boardroom.bots.house import HOUSE_BOTS
from boardroom.wire.events import By
from boardroom.wire.problems import Refusal
from boardroom.wire.table_events import HostChanged, PlayerJoined, PlayerLeft
from engine.internal import MIN_PLAYERS, quoted

_REMOVALS_REMEMBERED = 20


def join(game: Game, now: Millis, caller: Caller, invite: str | None = None) -> Change | None:
    game.check_visible(caller.id, invite)
    if game.seat_of(caller.id) is not None:
        return None
    if game.status == "aborted":
        raise Refusal("game_not_playing", "this game was aborted; join or create another")
    # A seat may be held for someone who has since been deleted or banned.
    change = _release_held_seats(game, now, lambda player: game.people[player].gone)
    held = change.game.place_of(caller.id)
    if held is None:
        _check_free_seat(change.game)
    if caller.id in game.removed:
        raise Refusal("removed_from_game", "the host has removed you from this game")
    check_may_play_rated(caller, rated=game.setup.rated)
    return change.then(sit(change.game, now, Person(caller.player), held))


def check_may_play_rated(caller: Caller, *, rated: bool) -> None:
    if rated and not caller.has_account:
        detail = "rated games are for accounts; set a username and password with PATCH /v1/me"
        raise Refusal("account_required", detail)


def sit(game: Game, now: Millis, person: Person, place: int | None = None) -> Change:
    """Seat someone in the place held for them, or in the next. A full table starts."""
    player, place = person.player.id, len(game.seats) if place is None else place
    seats = (*game.seats[:place], Seat(player), *game.seats[place + 1 :])
    people = {**game.people, player: person}
    change = changed(game, now, [PlayerJoined(place, player)], "player", seats=seats, people=people)
    if sum(not seat.held for seat in seats) == game.seat_count:
        return change.then(play.start(change.game, now))
    return change


def leave(
    game: Game, now: Millis, player: str, invite: str | None = None, *, resign: bool = True
) -> Change | None:
    """Free a waiting seat, decline a held one, or resign."""
    if game.status == "waiting" and (place := game.place_of(player)) is not None:
        return vacate(game, now, place, "player")
    seat = game.own_seat(player, invite)
    if not resign:
        raise Refusal("game_not_waiting", f"this game is already {game.status}; you keep your seat")
    if not game.is_open and seat not in game.resigned:
        raise Refusal("game_not_playing", f"this game is already {game.status}")
    return play.resign(game, now, seat, "player")


def vacate(game: Game, now: Millis, place: int, by: By, *, removed: bool = False) -> Change:
    player, seats = game.seats[place].player, game.seats[:place] + game.seats[place + 1 :]
    barred = (player,) if removed and not game.seats[place].house_bot else ()
    all_barred = (game.removed + barred)[-_REMOVALS_REMEMBERED:]
    left = PlayerLeft(place, player, removed)
    if player != game.host:
        return changed(game, now, [left], by, seats=seats, removed=all_barred)
    if heir := next((s.player for s in seats if not s.house_bot and not s.held), None):
        return changed(game, now, [left, HostChanged(heir)], by, seats=seats, host=heir)
    change = changed(game, now, [left], by, seats=seats, host=None)
    return change.then(play.abort(change.game, now, "empty", by))


def start_early(game: Game, now: Millis, player: str, invite: str | None = None) -> Change:
    _check_host(game, player, invite)
    present = sum(not seat.held for seat in game.seats)
    if present < (needed := max(MIN_PLAYERS, 1 + (game.setup.first_seat or 0))):
        detail = f"this game needs {needed} players; wait for more, or add a house bot"
        raise Refusal("not_enough_players", detail)
    change = _release_held_seats(game, now, lambda _: True)
    return change.then(play.start(change.game, now))


def _release_held_seats(game: Game, now: Millis, of: Callable[[str], bool]) -> Change:
    change = Change(game, (), "player")
    for place, seat in reversed(list(enumerate(game.seats))):
        if seat.held and of(seat.player):
            change = change.then(vacate(change.game, now, place, "player", removed=True))
    return change


def add_bot(game: Game, now: Millis, player: str, name: str, invite: str | None = None) -> Change:
    _check_host(game, player, invite)
    bot = bot_named(name, "name")
    if game.setup.rated:
        raise Refusal("rated_game", "house bots cannot sit in a rated game")
    _check_free_seat(game)
    return sit(game, now, bot)


def remove(game: Game, now: Millis, player: str, target: str, invite: str | None = None) -> Change:
    """Remove a player or a house bot. Of two bots with one name, the later goes."""
    _check_host(game, player, invite)
    places = [place for place, seat in enumerate(game.seats) if seat.player == target]
    if not places:
        raise Refusal("player_not_found", "no one with this id has a seat in this game")
    return vacate(game, now, places[-1], "player", removed=target != player)


def cancel(game: Game, now: Millis, player: str, invite: str | None = None) -> Change:
    _check_host(game, player, invite)
    return play.abort(game, now, "cancelled", "player")


def bot_named(name: str, field: str) -> Person:
    if name not in HOUSE_BOTS:
        reason = f"{quoted(name)} is not a house bot; use one of {', '.join(HOUSE_BOTS)}"
        raise Refusal.invalid(field, reason)
    return house_bot(HOUSE + name)


def _check_host(game: Game, player: str, invite: str | None) -> None:
    game.own_seat(player, invite)
    if game.setup.matchmade:
        raise Refusal("not_the_host", "a matchmade table starts by itself; you can only leave it")
    if player != game.host:
        raise Refusal("not_the_host", "only the game's host may do this")
    if game.status != "waiting":
        raise Refusal("game_not_waiting", f"this game is already {game.status}")


def _check_free_seat(game: Game) -> None:
    if len(game.seats) >= game.seat_count:
        raise Refusal("game_full", "every seat is taken or held; join or create another game")
