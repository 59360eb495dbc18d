"""What a tournament does by itself, and when. All of it is pure."""

from collections.abc import Sequence

from app.games.commands.outages import Outage, time_lost
from app.runtime.clock import DAY, Millis, millis
from app.tournaments.tournament import Tournament
from boardroom.wire.tournaments import DEFAULT_BREAK_SECONDS, CancelReason
from engine.internal import MIN_PLAYERS

OPEN_EXPIRES_AFTER = 30 * DAY
"""With no change, and no time to start."""
ORGANISER_IS_AWAITED_FOR = 7 * DAY
TAKE_OVER_AFTER, _MORE_FOR_EACH_ENTRANT = millis(4), millis(0.005)
"""From a round's call until any replica may finish seating it."""
_TO_RECONNECT = millis(60)


def next_round_at(tournament: Tournament, outages: Sequence[Outage]) -> Millis | None:
    """When the next round starts by itself, if that is known."""
    since, seconds = tournament.break_since, tournament.break_seconds
    if tournament.status == "open" and tournament.starts_at is not None:
        return _once_all_are_back(tournament.starts_at, outages)
    if since is not None and seconds is not None:
        return _once_all_are_back(since + millis(seconds) + time_lost(since, outages), outages)
    return None


def due_at(tournament: Tournament, outages: Sequence[Outage]) -> Millis | None:
    """When to look at it again, or None if only its games or its people can move it on."""
    if tournament.is_seating:
        allowed = TAKE_OVER_AFTER + _MORE_FOR_EACH_ENTRANT * tournament.entrant_count
        return (tournament.called_at or 0) + allowed
    if (start := next_round_at(tournament, outages)) is not None:
        return start
    if tournament.status == "open":
        since, wait = tournament.changed_at, OPEN_EXPIRES_AFTER
    elif tournament.break_since is not None:
        since, wait = tournament.break_since, ORGANISER_IS_AWAITED_FOR
    else:
        return None
    return since + wait + time_lost(since, outages)


def on_due(tournament: Tournament, now: Millis, outages: Sequence[Outage]) -> Tournament:
    """The tournament as time, and any ban or deletion, leave it."""
    tournament = settled(tournament, now)
    due = due_at(tournament, outages)
    is_due = due is not None and due <= now and not tournament.is_seating
    if tournament.status == "open":
        if tournament.organiser.gone:
            return cancelled(tournament, "organiser_gone")
        if is_due and tournament.starts_at is None:
            return cancelled(tournament, "expired")
        if is_due and tournament.entrant_count < MIN_PLAYERS:
            return cancelled(tournament, "too_few_entrants")
    is_by_hand = tournament.status == "playing" and tournament.break_seconds is None
    if is_by_hand and (is_due or tournament.organiser.gone):  # From now on it goes on by itself.
        is_due = tournament.break_since is not None
        tournament = tournament._replace(break_seconds=DEFAULT_BREAK_SECONDS)
    return with_next_round_called(tournament, now) if is_due else tournament


def settled(tournament: Tournament, now: Millis) -> Tournament:
    """After any change: a round with no game left is over, and the tournament may be too."""
    if tournament.status != "playing" or tournament.is_seating or tournament.games_left:
        return tournament
    was_last = tournament.round == tournament.setup.rounds + tournament.setup.final
    if was_last or tournament.entrant_count < MIN_PLAYERS:
        return tournament._replace(status="finished", break_since=None)
    return tournament._replace(break_since=now) if tournament.break_since is None else tournament


def with_next_round_called(tournament: Tournament, now: Millis) -> Tournament:
    return tournament._replace(
        status="playing", called=tournament.called + 1, called_at=now, break_since=None
    )


def cancelled(tournament: Tournament, reason: CancelReason) -> Tournament:
    return tournament._replace(status="cancelled", cancel_reason=reason, break_since=None)


def _once_all_are_back(start: Millis, outages: Sequence[Outage]) -> Millis:
    """No round starts during an outage or right after one, when those who had yet to reconnect
    would be no-shows. It waits as long again as the outage lasted, up to a minute."""
    for began, ended in outages:
        if began < start:
            start = max(start, ended + min(ended - began, _TO_RECONNECT))
    return start
