"""A tournament in the API's terms, and its standings as CSV."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any

from app.games.commands.outages import Outage
from app.games.game import to_watch
from app.runtime.clock import Millis, as_datetime
from app.tournaments import schedule
from app.tournaments.scoring import POINT, Standing, points_at
from app.tournaments.tournament import Adjustment, Entrant, Round, Table, Tournament
from boardroom.wire import tournaments as wire
from boardroom.wire.games import Clock

_CSV_COLUMNS = (
    *("rank", "id", "name", "points", "wins", "games", "cash_share"),
    *("withdrawn", "removed", "final_rank"),
)
_FORMULA_AFTER_A_SEMICOLON = re.compile(r""";(?=[\s"]*[-+=@－＋＝＠])""")


def summary(
    tournament: Tournament, you: wire.Participation | None, outages: Sequence[Outage]
) -> wire.TournamentSummary:
    return wire.TournamentSummary(**_common_fields(tournament, you, outages))


def in_full(
    tournament: Tournament,
    viewer: str | None,
    you: wire.Participation | None,
    adjustments: Iterable[Adjustment],
    outages: Sequence[Outage],
) -> wire.Tournament:
    is_member = tournament.is_member(viewer, you.status if you else None)
    invite = tournament.setup.invite if is_member else None
    return wire.Tournament(
        **_common_fields(tournament, you, outages),
        description=tournament.description,
        invite=invite,
        watch_invite=invite and to_watch(invite),
        adjustments=tuple(
            wire.Adjustment(person.player, points / POINT, reason, as_datetime(at))
            for person, points, reason, at in adjustments
        ),
    )


def rounds(begun: Sequence[Round], entrants: Iterable[Entrant]) -> wire.Rounds:
    items = tuple(
        wire.Round(number, is_final, tuple(_table(each, is_final) for each in tables), byes)
        for number, is_final, tables, byes in begun
    )
    named = {id for each in begun for table in each.tables for id in table.players}
    named.update(id for each in begun for id in each.byes)
    return wire.Rounds(items, tuple(each.person.player for each in entrants if each.id in named))


def standing(each: Standing) -> wire.EntrantStanding:
    return wire.EntrantStanding(
        rank=each.rank,
        player=each.entrant.person.player,
        points=each.points / POINT,
        wins=each.wins,
        games=each.games,
        cash_share=each.cash_share,
        withdrawn=not each.entrant.is_ready,
        removed=each.entrant.is_removed,
        final_rank=each.final_rank,
    )


def as_csv(standings: Iterable[Standing]) -> bytes:
    """It begins with a byte order mark, without which Excel misreads names that are not ASCII."""
    writer = csv.writer(text := io.StringIO())
    writer.writerow(_CSV_COLUMNS)
    for each in map(standing, standings):
        who = (each.player.id, as_text_cell(each.player.name))
        figures = (f"{each.points:.10g}", each.wins, each.games, each.cash_share)
        flags = (str(each.withdrawn).lower(), str(each.removed).lower())
        writer.writerow((each.rank, *who, *figures, *flags, each.final_rank))
    return text.getvalue().encode("utf-8-sig")


def as_text_cell(name: str) -> str:
    """An apostrophe keeps a spreadsheet from taking a name for a formula, a number or a date. In
    many countries a semicolon starts a new cell, so what follows one is guarded too."""
    name = _FORMULA_AFTER_A_SEMICOLON.sub(";'", name)
    return name if name[0].isalpha() else f"'{name}"


def _common_fields(
    tournament: Tournament, you: wire.Participation | None, outages: Sequence[Outage]
) -> dict[str, Any]:
    setup = tournament.setup
    table = wire.TournamentTable(
        *(setup.seats, Clock(setup.move_seconds), setup.ruleset, setup.rules.options),
        *(setup.bank_seconds, setup.rated),
    )
    return {
        "id": tournament.id,
        "name": tournament.name,
        "status": tournament.status,
        "organiser": tournament.organiser.player,
        "visibility": setup.visibility,
        "open_to": setup.open_to,
        "max_entrants": setup.max_entrants,
        "rounds": setup.rounds,
        "pairing": setup.pairing,
        "final": setup.final,
        "break_seconds": tournament.break_seconds,
        "table": table,
        "created_at": as_datetime(setup.created_at),
        "starts_at": _moment(tournament.starts_at),
        "entrant_count": tournament.entrant_count,
        "round": tournament.round,
        "games_left": tournament.games_left,
        "next_round_at": _moment(schedule.next_round_at(tournament, outages)),
        "cancel_reason": tournament.cancel_reason,
        "you": you,
        "version": tournament.version,
    }


def _moment(at: Millis | None) -> datetime | None:
    return None if at is None else as_datetime(at)


def _table(table: Table, is_final: bool) -> wire.RoundTable:
    game, players, is_over, finishes = table
    if not finishes:
        return wire.RoundTable(game, players, "aborted" if is_over else "playing", None, None)
    points = None if is_final else tuple(each / POINT for each in points_at(finishes))
    return wire.RoundTable(game, players, "finished", tuple(f.rank for f in finishes), points)
