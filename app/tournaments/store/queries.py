"""Reading tournaments."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

import sqlalchemy as sa
from pydantic import ConfigDict, TypeAdapter

from app.db.database import Database, Row
from app.db.schema.games import games
from app.db.schema.players import players
from app.db.schema.tournaments import adjustments, entrants, round_seats, tournaments
from app.games.tournament_games import Finish
from app.players.names import DELETED_NAME
from app.players.profiles import Person
from app.runtime.damage import Damaged, reading
from app.runtime.ids import ID
from app.tournaments.tournament import Adjustment, Entrant, Round, Setup, Table, Tournament
from boardroom.wire.players import Player
from boardroom.wire.tournaments import Participation, TournamentStatus

CHANGEABLE = (
    *("name", "description", "status", "cancel_reason", "version", "changed_at", "starts_at"),
    *("break_seconds", "called", "called_at", "round", "break_since"),
)
"""The fields of a `Tournament` that are columns of the same name."""

_SETUP = TypeAdapter(tuple[Setup], config=ConfigDict(defer_build=True))
_PERSON = (players.c.name.label("player_name"), players.c.kind, players.c.standing)
_id = sa.bindparam("tournament", type_=sa.Text)

_entered = players.alias("entered")
IS_READY = sa.and_(
    entrants.c.status == "entered",
    sa.select(_entered.c.standing).where(_entered.c.id == entrants.c.player_id).scalar_subquery()
    == "active",
)
_ENTRANT_COUNT = sa.select(sa.func.count()).where(
    entrants.c.tournament_id == tournaments.c.id, IS_READY
)
_GAMES_LEFT = sa.select(sa.func.count(round_seats.c.game_id.distinct())).where(
    round_seats.c.tournament_id == tournaments.c.id,
    round_seats.c.round == tournaments.c.called,
    ~round_seats.c.is_over,
)
TOURNAMENTS = sa.select(
    *(tournaments, *_PERSON),
    _ENTRANT_COUNT.scalar_subquery().label("entrant_count"),
    _GAMES_LEFT.scalar_subquery().label("games_left"),
).outerjoin(players, players.c.id == tournaments.c.organiser)
ONE = TOURNAMENTS.where(tournaments.c.id == _id)
ENTRANTS = (
    sa.select(entrants, *_PERSON)
    .outerjoin(players, players.c.id == entrants.c.player_id)
    .where(entrants.c.tournament_id == _id)
)
_ADJUSTMENTS = (
    sa.select(adjustments, *_PERSON)
    .outerjoin(players, players.c.id == adjustments.c.player_id)
    .where(adjustments.c.tournament_id == _id)
    .order_by(adjustments.c.number)
)
_IN_THE_LATEST_ROUND = sa.and_(
    round_seats.c.tournament_id == entrants.c.tournament_id,
    round_seats.c.round == tournaments.c.round,
    round_seats.c.player_id == entrants.c.player_id,
)
_PARTS = sa.select(
    *(entrants.c.tournament_id, entrants.c.player_id, entrants.c.status),
    *(round_seats.c.game_id, round_seats.c.position),
    *(tournaments.c.status.label("tournament_status"), tournaments.c.round),
).select_from(entrants.join(tournaments).outerjoin(round_seats, _IN_THE_LATEST_ROUND))


@dataclass(frozen=True, slots=True)
class Search:
    """Which tournaments to list."""

    limit: int
    status: TournamentStatus | None = None
    player: str | None = None
    """Only those that this player organises or has entered."""
    before: str | None = None
    private_too: bool = False
    """With `player`: also the private ones that they may see."""


class Found(NamedTuple):
    tournaments: list[Tournament]
    """Any that is damaged is left out."""
    next_cursor: str | None


class News(NamedTuple):
    """How a tournament stands for one of its entrants."""

    player: str
    status: TournamentStatus
    round: int
    part: Participation


class TournamentStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def get(self, id: str) -> Tournament | None:
        row = await self._database.row(ONE, tournament=id) if ID.fullmatch(id) else None
        return tournament_of(row, setup_of(row)) if row else None

    async def search(self, search: Search) -> Found:
        """Newest first."""
        query, id = TOURNAMENTS, tournaments.c.id
        if search.player:
            other, entered = tournaments.alias("other"), entrants.alias("theirs")
            may_see = (entered.c.status != "removed") | (other.c.visibility == "public")
            theirs = sa.union(
                sa.select(other.c.id).where(other.c.organiser == search.player),
                sa.select(other.c.id)
                .join(entered, entered.c.tournament_id == other.c.id)
                .where(entered.c.player_id == search.player, may_see),
            )
            query = query.where(id.in_(theirs))
        if not (search.player and search.private_too):
            query = query.where(tournaments.c.visibility == "public")
        if search.status:
            query = query.where(tournaments.c.status == search.status)
        if search.before:
            query = query.where(id < search.before)
        rows = await self._database.rows(query.order_by(id.desc()).limit(search.limit + 1))
        found = []
        for row in rows[: search.limit]:
            with suppress(Damaged):
                found.append(tournament_of(row, setup_of(row)))
        return Found(found, rows[search.limit - 1].id if rows[search.limit :] else None)

    async def entrants(self, id: str) -> list[Entrant]:
        return list(map(entrant_of, await self._database.rows(ENTRANTS, tournament=id)))

    async def adjustments(self, id: str) -> list[Adjustment]:
        rows = await self._database.rows(_ADJUSTMENTS, tournament=id)
        return [Adjustment(_person(r.player_id, r), r.points, r.reason, r.at) for r in rows]

    async def rounds(self, tournament: Tournament, first: int, last: int) -> list[Round]:
        """Those with these numbers, or between them, that have been paired."""
        seats = round_seats.c
        query = (
            sa.select(seats.round, seats.game_id, seats.player_id, seats.is_over)
            .add_columns(seats.rank, seats.cash, seats.resigned)
            .where(seats.tournament_id == tournament.id, seats.round.between(first, last))
            .order_by(seats.round, seats.position)
        )
        by_round = groupby(await self._database.rows(query), lambda row: row[0])
        return [_round(number, tournament.is_final(number), [*rows]) for number, rows in by_round]

    async def parts_of(self, player: str, ids: Collection[str]) -> dict[str, Participation]:
        """By tournament, among these."""
        among = self._database.among(entrants.c.tournament_id, ids)
        rows = await self._database.rows(_PARTS.where(entrants.c.player_id == player, among))
        return {row.tournament_id: _part(row) for row in rows}

    async def news(self, id: str) -> list[News]:
        """For each entrant who may see the tournament."""
        may_see = (entrants.c.status != "removed") | (tournaments.c.visibility == "public")
        query = _PARTS.where(entrants.c.tournament_id == id, may_see)
        rows = await self._database.rows(query, "presence")
        return [News(row.player_id, row.tournament_status, row.round, _part(row)) for row in rows]

    async def uncounted_game_of(self, tournament: Tournament, player: str) -> list[str]:
        """The player's game in the round that was called last, unless that has been counted."""
        query = _uncounted(tournament).where(round_seats.c.player_id == player)
        return [row.game_id for row in await self._database.rows(query)]

    async def uncounted_endings(self, tournament: Tournament) -> set[str]:
        """The games that have ended, but have yet to be counted."""
        ended = sa.and_(games.c.id == round_seats.c.game_id, games.c.status != "playing")
        rows = await self._database.rows(_uncounted(tournament).join(games, ended))
        return {row.game_id for row in rows}

    async def seats_of_the_removed(self, tournament: Tournament) -> Sequence[Row]:
        """The `game_id` and `player_id` of each seat that a removed entrant has in such a game."""
        removed = sa.select(entrants.c.player_id).where(
            entrants.c.tournament_id == tournament.id, entrants.c.status == "removed"
        )
        query = _uncounted(tournament).where(round_seats.c.player_id.in_(removed))
        return await self._database.rows(query, "jobs")


def setup_json(setup: Setup) -> str:
    return _SETUP.dump_json((setup,)).decode()[1:-1]


def setup_of(row: Row) -> Setup:
    with reading("tournament", row.id):
        (setup,) = _SETUP.validate_json(f"[{row.setup}]")
        assert setup.rules, "its ruleset and options exist"
        return setup


def tournament_of(row: Row, setup: Setup) -> Tournament:
    stored = {name: getattr(row, name) for name in (*CHANGEABLE, "entrant_count", "games_left")}
    return Tournament(row.id, setup, _person(row.organiser, row), **stored)


def entrant_of(row: Row) -> Entrant:
    return Entrant(_person(row.player_id, row), row.status, row.entered_at, row.called)


def _person(id: str, row: Row) -> Person:
    """A player whose row is missing counts as deleted."""
    player = Player(id, row.player_name or DELETED_NAME, row.kind or "human")
    return Person(player, gone=row.standing != "active")


def _part(row: Row) -> Participation:
    return Participation(row.status, row.game_id, row.position is not None and not row.game_id)


def _round(number: int, is_final: bool, seats: Sequence[Row]) -> Round:
    tables: list[Table] = []
    byes: list[str] = []
    for game, group in groupby(seats, lambda row: row[1]):
        _, _, ids, are_over, ranks, cash, resigned = zip(*group, strict=True)
        if game is None:
            byes += ids
        else:
            finishes = tuple(map(Finish, ranks, cash, resigned)) if all(ranks) else ()
            tables.append(Table(game, ids, all(are_over), finishes))
    return Round(number, is_final, tuple(tables), tuple(byes))


def _uncounted(tournament: Tournament) -> sa.Select[str, str]:
    seats = round_seats.c
    return sa.select(seats.game_id, seats.player_id).where(
        seats.tournament_id == tournament.id, seats.round == tournament.called, ~seats.is_over
    )
