"""New games: from a request, for matchmaking, or as a rematch. All chance is drawn here."""

import math
import secrets
import time
from dataclasses import replace

import engine
from app.games.commands import seating
from app.games.game import Change, Game, Seat, Setup, changed
from app.players.profiles import Person
from app.players.tokens import Caller
from app.runtime.clock import Millis
from boardroom.wire.game_requests import NewGame
from boardroom.wire.games import Visibility
from boardroom.wire.problems import Refusal
from boardroom.wire.table_events import GameCreated, RematchOffered
from engine.internal import MAX_PLAYERS, MIN_PLAYERS, check_seats, whole_deck

_CHANCE = secrets.SystemRandom()
_LOTS = math.lcm(*range(MIN_PLAYERS, MAX_PLAYERS + 1))  # fair for any number of players


def new_game(
    request: NewGame,
    caller: Caller,
    now: Millis,
    *,
    matchmade: bool = False,
    request_digest: str | None = None,
) -> Change:
    rules = engine.RULESETS[request.ruleset].with_options(**request.options)
    try:
        check_seats(request.seats, request.first_seat or 0)
        deck = None if request.deck is None else whole_deck(request.deck)
    except engine.Malformed as error:
        raise Refusal.of(error) from None
    if len(request.bots) >= request.seats:
        reason = (
            f"you take one seat, so {request.seats} seats hold {request.seats - 1} bots at most"
        )
        raise Refusal.invalid("bots", reason)
    bots = [seating.bot_named(name, f"bots[{n}]") for n, name in enumerate(request.bots)]
    if request.rated:
        _check_can_be_rated(request, rules)
    seating.check_may_play_rated(caller, rated=request.rated)

    seconds = request.clock.move_seconds if request.clock else None
    setup = replace(
        _dealt(now, rules, request.visibility, seconds, deck),
        fixed_deck=deck is not None or request.first_seat is not None,
        first_seat=request.first_seat,
        rated=request.rated,
        matchmade=matchmade,
        request_digest=request_digest,
    )
    change = _created(setup, request.seats, caller)
    for person in (Person(caller.player), *bots):
        change = change.then(seating.sit(change.game, now, person))
    return change


def rematch_of(old: Game, caller: Caller, now: Millis) -> Change:
    """The same table with a new deck. The caller and the house bots are seated at once."""
    was = old.setup
    setup = replace(_dealt(now, was.rules, was.visibility, was.move_seconds), rated=was.rated)
    held = tuple(Seat(s.player, held=True) for s in old.seats if not old.people[s.player].gone)
    change = _created(setup, old.seat_count, caller)
    change = change._replace(game=change.game._replace(seats=held, people=old.people))
    for place, seat in enumerate(held):
        if seat.house_bot or seat.player == caller.id:
            change = change.then(seating.sit(change.game, now, old.people[seat.player], place))
    return change


def announce_rematch(
    old: Game, now: Millis, offer: RematchOffered, replacing: str | None
) -> Change | None:
    if old.rematch != replacing:
        return None
    return changed(old, now, [offer], "player", rematch=offer.game)


def _dealt(
    now: Millis,
    rules: engine.Rules,
    visibility: Visibility,
    move_seconds: int | None,
    deck: tuple[engine.Tile, ...] | None = None,
) -> Setup:
    deck, salt = deck or engine.shuffled_deck(_CHANCE), secrets.token_hex(16)
    return Setup(
        created_at=now,
        rules=rules,
        deck=deck,
        deck_salt=salt,
        deck_hash=engine.deck_hash(deck, salt),
        fixed_deck=False,
        first_seat=None,
        lot=_CHANCE.randrange(_LOTS),
        visibility=visibility,
        invite=secrets.token_hex(12) if visibility == "private" else None,
        move_seconds=move_seconds,
        rated=False,
        matchmade=False,
        request_digest=None,
    )


def _created(setup: Setup, seat_count: int, host: Caller) -> Change:
    # The time comes first, so that ids sort by age: lists need no other key, and new rows
    # land together in every index.
    game_id = f"{time.time_ns() // 1000:014x}{secrets.token_hex(5)}"
    game = Game(game_id, setup, {}, 0, setup.created_at, "waiting", seat_count, host.id, ())
    created = GameCreated(host.id, seat_count, setup.deck_hash)
    return changed(game, setup.created_at, [created], "player")


def _check_can_be_rated(request: NewGame, rules: engine.Rules) -> None:
    for field, at_fault, reason in (
        ("visibility", request.visibility != "public", "must be public"),
        ("clock", request.clock is None, "is required"),
        ("deck", request.deck is not None, "must be left out"),
        ("first_seat", request.first_seat is not None, "must be left out"),
        ("bots", bool(request.bots), "must be left out"),
        ("options", rules != engine.RULESETS[rules.id], "must be the ruleset's own"),
    ):
        if at_fault:
            raise Refusal.invalid(field, f"{reason} in a rated game")
