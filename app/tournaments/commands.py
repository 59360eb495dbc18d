"""What organisers and entrants may do. Each decision is pure, and raises `Refusal` to say no."""

import secrets
from collections.abc import Collection, Sequence
from datetime import datetime

import engine
from app.games.commands.create import check_can_be_rated
from app.games.commands.seating import check_may_play_rated
from app.players.profiles import Person
from app.players.tokens import Caller
from app.runtime.clock import Millis, millis
from app.runtime.ids import new_id
from app.tournaments import schedule
from app.tournaments.pairing import Seating, table_sizes
from app.tournaments.tournament import Setup, Tournament
from boardroom.wire.game_requests import NewGame
from boardroom.wire.players import UNCHANGED
from boardroom.wire.problems import Refusal
from boardroom.wire.tournaments import EntryStatus, NewTournament, TournamentUpdate
from engine.internal import MIN_PLAYERS, dump_options, quoted

_FURTHEST_START_DAYS = 366
_KINDS = {"humans": "human", "bots": "bot"}


def new_tournament(
    request: NewTournament, caller: Caller, now: Millis, request_digest: str | None = None
) -> Tournament:
    if not caller.has_account:
        detail = "only an account can organise; set a username and password with PATCH /v1/me"
        raise Refusal("account_required", detail)
    table = request.table
    rules = engine.RULESETS[table.ruleset].with_options(**table.options)
    if rules.options.teams != "none":
        reason = "must be none, since a tournament pairs and scores each entrant alone"
        raise Refusal.invalid("table.options.teams", reason)
    if table.rated:
        game = NewGame(table.seats, visibility=request.visibility, clock=table.clock)
        check_can_be_rated(game, rules, options_field="table.options")
    setup = Setup(
        created_at=now,
        rounds=request.rounds,
        pairing=request.pairing,
        final=request.final,
        open_to=request.open_to,
        max_entrants=request.max_entrants,
        seats=table.seats,
        ruleset=rules.id,
        options=dump_options(rules),
        move_seconds=table.clock.move_seconds,
        bank_seconds=table.bank_seconds or None,
        rated=table.rated,
        invite=secrets.token_hex(12) if request.visibility == "private" else None,
        request_digest=request_digest,
    )
    return Tournament(
        id=new_id(),
        setup=setup,
        organiser=Person(caller.player),
        name=request.name,
        description=request.description or None,
        changed_at=now,
        starts_at=_start_time(request.starts_at, now),
        break_seconds=request.break_seconds,
    )


def check_not_over(tournament: Tournament) -> None:
    if tournament.is_over:
        raise Refusal("tournament_over", f"this tournament is already {tournament.status}")


def check_not_cancelled(tournament: Tournament) -> None:
    """A result can still be put right after the end."""
    if tournament.status == "cancelled":
        check_not_over(tournament)


def check_not_started(tournament: Tournament) -> None:
    check_not_over(tournament)
    if tournament.status != "open":
        raise Refusal("tournament_started", "this tournament has started already")


def check_may_enter(
    tournament: Tournament, caller: Caller, status: EntryStatus | None, invite: str | None
) -> None:
    """All but the limits on numbers, which are counted in the database."""
    setup = tournament.setup
    tournament.check_visible(caller.id, status, invite)
    if status == "removed":
        raise Refusal("removed_from_tournament", "the organiser has removed you, for good")
    if not tournament.admits(caller.id, status, invite):
        raise Refusal(
            "not_an_entrant", "you may watch this tournament, but need its invite to enter"
        )
    check_not_over(tournament)
    check_may_play_rated(caller, rated=setup.rated)
    if _KINDS.get(setup.open_to, caller.player.kind) != caller.player.kind:
        raise Refusal("wrong_kind", f"this tournament is only for {setup.open_to}")
    if status is None and tournament.called >= setup.rounds:
        raise Refusal("entries_closed", "the last round has been paired, so no one new can enter")


def updated(tournament: Tournament, request: TournamentUpdate, now: Millis) -> Tournament:
    check_not_cancelled(tournament)
    if request.name:
        tournament = tournament._replace(name=request.name)
    if request.description is not UNCHANGED:
        tournament = tournament._replace(description=request.description or None)
    if request.starts_at is not UNCHANGED and _as_millis(request.starts_at) != tournament.starts_at:
        check_not_started(tournament)
        tournament = tournament._replace(starts_at=_start_time(request.starts_at, now))
    return tournament


def cancel(tournament: Tournament) -> Tournament:
    if tournament.status == "cancelled":
        return tournament
    check_not_over(tournament)
    return schedule.cancelled(tournament, "organiser")


def call_round(tournament: Tournament, number: int, now: Millis) -> Tournament:
    if number <= tournament.called:
        raise Refusal("round_already_begun", f"round {number} has begun already")
    tournament = schedule.settled(tournament, now)
    check_not_over(tournament)
    if tournament.status == "playing" and tournament.break_since is None:
        raise Refusal("round_not_over", f"wait until round {tournament.called}'s games have ended")
    if number != tournament.called + 1:
        raise Refusal.invalid("number", f"must be {tournament.called + 1}, the next round's")
    if tournament.entrant_count < MIN_PLAYERS:
        detail = f"a tournament needs {MIN_PLAYERS} entrants, and has {tournament.entrant_count}"
        raise Refusal("not_enough_players", detail)
    return schedule.with_next_round_called(tournament, now)


def seating_by_hand(
    tables: Sequence[Sequence[str]], players: Collection[str], seats: int
) -> Seating:
    """The organiser's tables, if they seat each of these players once."""
    unseated, byes_left = set(players), table_sizes(len(players), seats).count(1)
    for number, table in enumerate(tables):
        for seat, player in enumerate(table):
            if player not in unseated:
                why = "is seated twice" if player in players else "is not to play in this round"
                raise Refusal.invalid(f"tables[{number}][{seat}]", f"{quoted(player)} {why}")
            unseated.remove(player)
    if unseated:
        more = f" and {len(unseated) - 1} more" if len(unseated) > 1 else ""
        raise Refusal.invalid("tables", f"must seat everyone, but leave out {min(unseated)}{more}")
    for number, table in enumerate(tables):
        if len(table) == 1 and byes_left:
            byes_left -= 1
        elif not MIN_PLAYERS <= len(table) <= seats:
            reason = f"must seat at least {MIN_PLAYERS} and at most {seats}, not {len(table)}"
            raise Refusal.invalid(f"tables[{number}]", reason)
    games = [table for table in tables if len(table) > 1]
    return Seating(games, [table[0] for table in tables if len(table) == 1])


def _as_millis(moment: datetime | None) -> Millis | None:
    return None if moment is None else millis(moment.timestamp())


def _start_time(moment: datetime | None, now: Millis) -> Millis | None:
    start, furthest = _as_millis(moment), now + millis(_FURTHEST_START_DAYS * 24 * 60 * 60)
    if start is not None and not now < start <= furthest:
        reason = f"must be in the future, and within {_FURTHEST_START_DAYS} days"
        raise Refusal.invalid("starts_at", reason)
    return start
