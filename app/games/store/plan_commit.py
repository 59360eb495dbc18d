"""Turning a decided change into what the store must write."""

from app.db.notices import Notice
from app.games.commands.deadlines import IdleLimits, due_at
from app.games.commands.play import starts_a_turn
from app.games.game import Change, Game
from app.games.store.format import change_row, orders_row, setup_json
from app.games.store.rows import (
    ARCHIVE,
    COUNT_GAME,
    GAME_CHANGED,
    INVITATION_CREATED,
    INVITATIONS_CHANGED,
    LOBBY_CHANGED,
    NO_EXTRAS,
    SEAT_TAKEN,
    SEATED_FOR_A_ROUND,
    Arrival,
    Commit,
    Effects,
    Extras,
    Invitations,
    Member,
    Opening,
    OrdersCommit,
    Quotas,
    ResultEffects,
    turn_started,
)
from app.jobs.store import Job, Notification
from app.players.ratings import FULL_GAME_MOVES
from app.runtime.clock import Millis
from boardroom.wire.table_events import CHATS, GameAborted
from engine.events import SeatReturned

_TOPICS = {"playing": "game.started", "finished": "game.finished", "aborted": "game.aborted"}


def commit_for(
    before: Game | None,
    change: Change,
    idle_limits: IdleLimits,
    quotas: Quotas,
    extras: Extras = NO_EXTRAS,
) -> Commit:
    """For a change that has a transaction of its own."""
    effects = _effects(before, change, idle_limits, quotas, extras)
    return plain_commit_for(before, change, idle_limits)._replace(effects=effects)


def plain_commit_for(before: Game | None, change: Change, idle_limits: IdleLimits) -> Commit:
    game, awaited = change.game, change.game.awaited
    passes = awaited is not None and (
        before is None
        or before.to_act != game.to_act
        or starts_a_turn(change.events)
        or before.awaited is None
    )
    seen, orders_seen = (before.seq, before.orders.version) if before else (0, 0)
    due = due_at(game, idle_limits)
    return Commit(seen, awaited, due, change_row(change), None, passes, orders_seen)


def orders_commit_for(
    before: Game, game: Game, idle_limits: IdleLimits, now: Millis
) -> OrdersCommit:
    told = []
    if game.state and game.awaited and not before.awaited:  # Its order was taken back just in time.
        occasion = f"{game.seq}.{game.orders.version}"
        told = [turn_started(game.id, game.awaited, game.state.move_number, occasion, now)]
    due, orders = due_at(game, idle_limits), orders_row(game.orders)
    return OrdersCommit(game.id, before.seq, before.orders.version, game.awaited, due, orders, told)


def is_plain(before: Game, change: Change) -> bool:
    """Whether it touches only the game's own row and its log, and so can join a batch."""
    game = change.game
    return (
        before.status == game.status != "waiting"
        and before.resigned == game.resigned
        and before.orders is game.orders
        and not change.is_chat
    )


def _effects(
    before: Game | None, change: Change, idle_limits: IdleLimits, quotas: Quotas, extras: Extras
) -> Effects:
    game, setup, first = change.game, change.game.setup, change.events[0]
    members, held, was_held = _members(game), _held(game), _held(before)
    joiners = members.keys() - _members(before).keys()
    # An entrant has agreed to the seat by entering, so no quota, block or wait keeps them from it.
    joiner = None if setup.tournament else next(iter(joiners), None)
    invited = sorted(held.keys() - was_held.keys())
    chat = (first.player, first.text) if isinstance(first, CHATS) and first.text else None
    was = before.status if before else "waiting"

    notices: list[Notice] = [(GAME_CHANGED, game.id, str(game.seq))]
    notices += [(INVITATIONS_CHANGED, player) for player in held.keys() ^ was_held.keys()]
    notices += [(SEAT_TAKEN, game.id, player) for player in joiners]
    if was == "waiting" and setup.visibility == "public" and not (chat or setup.tournament):
        notices.append((LOBBY_CHANGED,))
    ends = was != game.status and not game.is_open
    may_hold_seats = held or was_held or (ends and was == "waiting")
    sender = None if change.by == "clock" else game.host  # See `seating.without_the_absent`.
    has_new_label = game.label and before is None and setup.rematch_of is None
    jobs = [Job(ARCHIVE, game.id, game.changed_at + idle_limits.over)] if ends else []
    if setup.tournament and before and (ends or before.resigned != game.resigned):
        kind = f"{COUNT_GAME}:{setup.tournament}"
        jobs.append(Job(kind, f"{game.id}:{game.seq}", game.changed_at))
    return Effects(
        status=game.status,
        members=members,
        notices=notices,
        quotas=quotas,
        orders=orders_row(game.orders),
        opening=None if before else _opening(game, extras),
        label=(setup.labelled_by, game.label)
        if setup.labelled_by and game.label and not before
        else None,
        arrival=_arrival(game, joiner) if joiner else _return(change),
        receipt=extras.receipt,
        invitations=Invitations(sender, held, invited) if may_hold_seats else None,
        chat=chat,
        result=_result_effects(game) if ends else None,
        no_show=_no_show(change),
        departed=sorted({*_members(before), *was_held} - {*members, *held}),
        speaker=chat[0] if chat else setup.labelled_by if has_new_label else None,
        act=extras.act,
        jobs=jobs,
        notifications=_notifications(game, was, invited),
    )


def _arrival(game: Game, player: str) -> Arrival:
    others = [seat.player for seat in game.seats if seat.player != player and not seat.house_bot]
    is_rated = game.setup.rated and game.seat_of(player) is not None
    return Arrival(player, game.host, is_rated, others if game.setup.matchmade else ())


def _return(change: Change) -> Arrival | None:
    """A resigned seat counts against no quota, so one that is taken back must fit in again."""
    if type(first := change.events[0]) is not SeatReturned:
        return None
    return Arrival(change.game.seats[first.seat].player, None, False, ())


def _members(game: Game | None) -> dict[str, Member]:
    if game is None:
        return {}
    host = game.setup.organiser
    return ({host: Member(resigned=False, seated=False)} if host else {}) | {
        seat.player: Member(number in game.resigned, seated=True)
        for number, seat in enumerate(game.seats)
        if not seat.held and not seat.house_bot
    }


def _held(game: Game | None) -> dict[str, bool]:
    seats = game.seats if game and game.status == "waiting" else ()
    return {seat.player: seat.invited for seat in seats if seat.held and not seat.declined}


def _opening(game: Game, extras: Extras) -> Opening:
    setup = game.setup
    return Opening(
        setup.rules.id,
        setup.visibility,
        setup.move_seconds,
        extras.pool,
        extras.request_key,
        setup_json(setup),
        setup.tournament,
    )


def _notifications(game: Game, was: str, invited: list[str]) -> list[Notification]:
    at, about = game.changed_at, {"game": game.id}
    wanted = dict.fromkeys(invited, INVITATION_CREATED)
    if game.setup.tournament and was == "waiting":
        wanted = dict.fromkeys((seat.player for seat in game.seats), SEATED_FOR_A_ROUND)
    told = [
        Notification(topic, f"{game.id}:{game.seq}:{id}", at, about | {"player": id}, id)
        for id, topic in wanted.items()
    ]
    if was != game.status:
        told.append(Notification(_TOPICS[game.status], game.id, at, about))
    return told


def _no_show(change: Change) -> str | None:
    last = change.events[-1]
    if type(last) is GameAborted and last.seat is not None:
        return change.game.seats[last.seat].player
    return None


def _result_effects(game: Game) -> ResultEffects | None:
    """A private game leaves no trace in a profile."""
    if game.setup.visibility == "private" or not game.state or not game.state.result:
        return None
    result = game.state.result
    ranks = {
        game.seats[standing.seat].player: standing.rank
        for standing in result.standings
        if not game.seats[standing.seat].house_bot
    }
    resigned = {game.seats[seat].player for seat in game.resigned}
    forfeit = result.reason == "resignation" and game.state.move_number < FULL_GAME_MOVES
    return ResultEffects(ranks, resigned, game.is_rated, forfeit)
