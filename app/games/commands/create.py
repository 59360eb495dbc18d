"""New games: by request, matchmaking or rematch, or for a tournament. All chance is drawn here."""

import math
import secrets
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import engine
from app.games.commands import hosting, seating
from app.games.commands.hosting import Invitee
from app.games.game import FREE, Change, Game, Seat, Setup, changed, without_free_end
from app.players.profiles import Person
from app.players.tokens import Caller
from app.runtime.clock import DAY, Millis
from app.runtime.ids import new_game_id
from boardroom.wire.game_requests import MatchRequest, NewGame
from boardroom.wire.games import Clock, Visibility
from boardroom.wire.problems import Refusal
from boardroom.wire.table_events import GameCreated, RematchOffered
from engine.internal import MAX_PLAYERS, MIN_PLAYERS, check_seats, check_teams, whole_deck

_CHANCE = secrets.SystemRandom()
_LOTS = math.lcm(*range(MIN_PLAYERS, MAX_PLAYERS + 1))  # fair for any number of players
_SEAT_LOTS = math.factorial(MAX_PLAYERS)
_DAY_SECONDS = DAY // 1000
_OFFERS_BY_ONE_PLAYER = 2
_REMEMBERED = 50
"""Players, and invites, from the earlier games of a run of private rematches."""


class TournamentRules(NamedTuple):
    """What the games of one tournament have in common."""

    tournament: str
    organiser: str
    invite: str | None
    """The tournament's, if it is private."""
    rules: engine.Rules
    move_seconds: int
    bank_seconds: int | None
    rated: bool


def new_game(
    request: NewGame,
    caller: Caller,
    now: Millis,
    invitees: Sequence[Invitee] = (),
    *,
    request_digest: str | None = None,
) -> Change:
    """`invitees` are those of `request.invited`."""
    setup = replace(_setup_for(request, caller, now), request_digest=request_digest)
    bots = [hosting.bot_named(name, f"bots[{n}]") for n, name in enumerate(request.bots)]
    change = _created(setup, request.seats, caller, request.label)
    for person in [Person(caller.player)] * request.host_plays + bots:
        change = change.then(seating.sit(change.game, now, person))
    for invitee in invitees:
        change = change.then(hosting.hold(change.game, now, invitee))
    return change


def new_match(request: MatchRequest, move_seconds: int, caller: Caller, now: Millis) -> Change:
    """`move_seconds` is the site's clock for a live table."""
    clock, rated, daily = Clock(move_seconds), request.rated, request.pace == "daily"
    table = NewGame(request.seats, request.ruleset, clock=clock, rated=rated, shuffle_seats=rated)
    if daily:
        table = replace(table, clock=Clock(_DAY_SECONDS), bank_seconds=7 * _DAY_SECONDS)
    setup = replace(_setup_for(table, caller, now), matchmade=True, daily=daily)
    change = _created(setup, table.seats, caller)
    seat = Seat(caller.id, opponents=request.opponents)
    return change.then(seating.sit(change.game, now, Person(caller.player), seat=seat))


def tournament_game(
    game_id: str, common: TournamentRules, players: Sequence[Person], now: Millis
) -> Change:
    """A game that has started, with its own deck. The organiser gets no place in it, since one
    round may have more games than a player may follow."""
    visibility: Visibility = "private" if common.invite else "public"
    setup = replace(
        _dealt(now, common.rules, visibility, common.move_seconds, shuffled=False),
        tournament=common.tournament,
        rated=common.rated,
        bank_seconds=common.bank_seconds,
        readers=(common.organiser,) if common.invite else (),
        older_invites=(common.invite,) if common.invite else (),
    )
    game = Game(game_id, setup, {}, 0, now, "waiting", len(players), common.organiser, ())
    created = GameCreated(common.organiser, len(players), setup.deck_hash)
    change = changed(game, now, [created], "player")
    for person in players:
        change = change.then(seating.sit(change.game, now, person))
    return change


def rematch_of(old: Game, caller: Caller, now: Millis, withdrawn: Game | None = None) -> Change:
    """The same table with a new deck. The caller and the house bots are seated at once.

    `withdrawn` is the last offer, if one came to nothing. Whoever declined is not asked again.
    """
    was = old.setup
    offered_by = withdrawn.setup.offered_by if withdrawn else ()
    declined = tuple(set(withdrawn.declined_rematch if withdrawn else ()) - {caller.id})
    _check_may_offer(old, caller.id, offered_by, declined)
    setup = replace(
        _dealt(now, was.rules, was.visibility, was.move_seconds, shuffled=was.seat_lot is not None),
        rated=was.rated,
        bank_seconds=was.bank_seconds,
        labelled_by=was.labelled_by if old.label else None,
        rematch_of=old.id,
        offered_by=(*offered_by, caller.id),
    )
    if was.invite:
        there = [*was.readers, was.organiser, *(s.player for s in old.seats if not s.house_bot)]
        readers = tuple(dict.fromkeys(filter(None, reversed(there))))[:_REMEMBERED][::-1]
        invites = (*was.older_invites, was.invite)[-_REMEMBERED:]
        setup = replace(setup, readers=readers, older_invites=invites)
    # Someone who never sat down has played no game to repeat, so for them it is an invitation.
    places = [
        FREE
        if seat.declined or seat.player in declined or old.people[seat.player].gone
        else Seat(seat.player, held=True, invited=seat.held)
        for seat in old.seats
    ]
    asked = tuple(seat for seat in places if seat != FREE)
    held = asked if was.rules.options.teams == "none" else without_free_end(places)
    change = _created(setup, old.seat_count, caller, old.label)
    people = {id: old.people[id] for id in setup.people | {seat.player for seat in asked}}
    change = change._replace(
        game=change.game._replace(seats=held, people=people, declined_rematch=declined)
    )
    for place, seat in enumerate(held):
        if seat.house_bot or seat.player == caller.id:
            change = change.then(seating.sit(change.game, now, people[seat.player], place))
    return change


def _check_may_offer(
    old: Game, player: str, offered_by: Sequence[str], declined: Sequence[str]
) -> None:
    others = {seat.player for seat in old.seats if not seat.house_bot} - {player, FREE.player}
    if others and others.issubset(declined):
        raise Refusal("rematch_declined", "the others have declined; they can still ask you")
    if others and offered_by.count(player) >= _OFFERS_BY_ONE_PLAYER:
        raise Refusal("rematch_declined", "you have withdrawn two offers; the others can still ask")


def placeholder(game_id: str, setup: Setup | None, now: Millis) -> Game:
    """An empty table, to stand for a game that is too damaged to read."""
    setup = setup or _dealt(now, engine.RULESETS["classic"], "private", None, shuffled=False)
    return Game(game_id, setup, {}, 0, now, "waiting", MIN_PLAYERS, None, ())


def announce_rematch(
    old: Game, now: Millis, offer: RematchOffered, replacing: str | None
) -> Change | None:
    if old.rematch != replacing:
        return None
    return changed(old, now, [offer], "player", rematch=offer.game)


def _setup_for(request: NewGame, caller: Caller, now: Millis) -> Setup:
    rules = engine.RULESETS[request.ruleset].with_options(**request.options)
    try:
        check_seats(request.seats, request.first_seat or 0)
        check_teams(rules.options, request.seats, "seats")
        deck = None if request.deck is None else whole_deck(request.deck)
    except engine.Malformed as error:
        raise Refusal.of(error) from None
    _check_fits(request)
    if request.rated:
        check_can_be_rated(request, rules)
    seating.check_may_play_rated(caller, rated=request.rated)
    seconds = request.clock.move_seconds if request.clock else None
    return replace(
        _dealt(now, rules, request.visibility, seconds, deck, shuffled=request.shuffle_seats),
        fixed_deck=deck is not None,
        first_seat=request.first_seat,
        rated=request.rated,
        bank_seconds=request.bank_seconds or None,
        organiser=None if request.host_plays else caller.id,
        organiser_chats=not request.host_plays,
        labelled_by=caller.id if request.label else None,
    )


def _dealt(
    now: Millis,
    rules: engine.Rules,
    visibility: Visibility,
    move_seconds: int | None,
    deck: tuple[engine.Tile, ...] | None = None,
    *,
    shuffled: bool,
) -> Setup:
    deck, salt = deck or engine.shuffled_deck(_CHANCE), secrets.token_hex(16)
    return Setup(
        created_at=now,
        rules=rules,
        deck=deck,
        deck_salt=salt,
        deck_hash=engine.deck_hash(deck, salt),
        lot=_CHANCE.randrange(_LOTS),
        visibility=visibility,
        invite=secrets.token_hex(12) if visibility == "private" else None,
        move_seconds=move_seconds,
        seat_lot=_CHANCE.randrange(_SEAT_LOTS) if shuffled else None,
    )


def _created(setup: Setup, seat_count: int, host: Caller, label: str | None = None) -> Change:
    game_id = new_game_id()
    people = {host.id: Person(host.player)}
    game = Game(game_id, setup, people, 0, setup.created_at, "waiting", seat_count, host.id, ())
    created = GameCreated(host.id, seat_count, setup.deck_hash)
    return changed(game, setup.created_at, [created], "player", label=label or None)


def _check_fits(request: NewGame) -> None:
    seats, bots = request.seats, len(request.bots)
    if bots >= seats:
        why = "you take one seat" if request.host_plays else "one seat is not for a house bot"
        raise Refusal.invalid("bots", f"{why}, so {seats} seats hold {seats - 1} bots at most")
    if len(request.invited) > (free := seats - bots - request.host_plays):
        raise Refusal.invalid("invited", f"must name {free} at most, since no more seats are free")
    if len(set(request.invited)) < len(request.invited):
        raise Refusal.invalid("invited", "must name each player once")
    if request.bank_seconds and not request.clock:
        raise Refusal.invalid("bank_seconds", "needs a clock")


def check_can_be_rated(
    request: NewGame, rules: engine.Rules, options_field: str = "options"
) -> None:
    for field, at_fault, reason in (
        ("visibility", request.visibility != "public", "must be public"),
        ("clock", request.clock is None, "is required"),
        ("deck", request.deck is not None, "must be left out"),
        ("first_seat", request.first_seat is not None, "must be left out"),
        ("bots", bool(request.bots), "must be left out"),
        (options_field, rules != engine.RULESETS[rules.id], "must be the ruleset's own"),
    ):
        if at_fault:
            raise Refusal.invalid(field, f"{reason} in a rated game")
