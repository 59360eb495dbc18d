"""Changing a tournament, in a transaction that holds its row.

Locks are always taken in one order: the player who asks, then the tournament.
"""

from collections.abc import Awaitable, Callable, Mapping
from typing import Any, TypeAlias

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from app.db.database import Database, Row, any_row
from app.db.notices import Notice, Notices
from app.db.schema.jobs import jobs
from app.db.schema.players import players
from app.db.schema.tournaments import UNFINISHED, adjustments, entrants, round_seats, tournaments
from app.games.commands.outages import KnownOutages
from app.games.idempotency import check_is_the_same
from app.games.store.rows import Receipt
from app.games.tournament_games import Finish, Outcome
from app.jobs.store import Job, Notification, add_jobs, publish
from app.players.sanctions import check_not_muted
from app.players.store.acts import Act, log_act
from app.runtime import clock
from app.runtime.damage import Damaged
from app.runtime.ids import ID, new_game_id, new_id
from app.tournaments import schedule
from app.tournaments.pairing import Seating
from app.tournaments.store.queries import (
    CHANGEABLE,
    ENTRANTS,
    IS_READY,
    ONE,
    TOURNAMENTS,
    entrant_of,
    setup_json,
    setup_of,
    tournament_of,
)
from app.tournaments.tournament import ERASED_NAME, Entrant, Setup, Tournament, no_such_tournament
from boardroom.wire.problems import Refusal
from boardroom.wire.tournaments import MAX_ENTRANTS, EntryStatus

WAKE = "wake_tournament"
"""The kind of job that moves a tournament on. Its key is the tournament's id, a colon and more.
For the one job that is its timer, that is its `version`."""
TOURNAMENT_NEWS = "tournament"
"""The notice that a tournament has begun a round, or is over. Its part is the tournament's id."""

MAX_ADJUSTMENTS = 200
MAX_REMOVALS = 1000

_NO_FINISH = dict.fromkeys(Finish._fields)
_UNREADABLE = Setup(0, 1, "mixed", False, "any", 2, 2, "classic", {}, 1, None, False, None, None)
"""Stands in for a damaged set-up, so that an operator can still cancel its tournament."""
_COUNT_SEAT = round_seats.update().where(
    round_seats.c.game_id == sa.bindparam("game"), round_seats.c.player_id == sa.bindparam("player")
)


class Edit:
    """One tournament, locked. Assign to `tournament` to change its own row."""

    def __init__(
        self,
        database: Database,
        connection: AsyncConnection,
        tournament: Tournament,
        actor: Row | None,
    ) -> None:
        self._database, self._connection, self._actor = database, connection, actor
        self.tournament, self._id = tournament, tournament.id
        self._entrants = entrants.c.tournament_id == tournament.id
        self.has_written = False
        """To any of the tournament's other tables."""

    def check_may_write(self) -> None:
        """Call this before storing any text of the player who asks."""
        assert self._actor
        check_not_muted(self._actor)

    async def entrant(self, player: str) -> Entrant | None:
        query = ENTRANTS.where(entrants.c.player_id == player)
        row = (await self._connection.execute(query, {"tournament": self._id})).first()
        return entrant_of(row) if row else None

    async def ready(self) -> set[str]:
        query = sa.select(entrants.c.player_id).where(self._entrants, IS_READY)
        return set(await self._connection.scalars(query))

    async def enter(self, player: str, was: Entrant | None, most_entries: float) -> None:
        """Whoever has been called to a round keeps their place, even while they are withdrawn."""
        theirs = (entrants.c.player_id == player, entrants.c.status == "entered")
        unfinished = (tournaments.c.id == entrants.c.tournament_id, _is_unfinished())
        if await _count(self._connection, *theirs, *unfinished) >= most_entries:
            detail = f"you are in {most_entries} unfinished tournaments; withdraw from one"
            raise Refusal("too_many_tournaments", detail)
        if not (was and was.called):
            has_played = (entrants.c.called > 0) & (entrants.c.status != "removed")
            most = self.tournament.setup.max_entrants
            if await _count(self._connection, self._entrants, IS_READY | has_played) >= most:
                raise Refusal("tournament_full", f"this tournament has all its {most} entrants")
        if was:
            return await self.set_status(player, "entered")
        await self._forget_those_who_never_played()
        row = {"player_id": player, "status": "entered", "entered_at": clock.now(), "called": 0}
        return await self._write(entrants.insert(), row | {"tournament_id": self._id})

    async def set_status(self, player: str, status: EntryStatus) -> None:
        theirs = entrants.update().where(self._entrants, entrants.c.player_id == player)
        await self._write(theirs.values(status=status))

    async def remove(self, player: str) -> None:
        """A job sees to any seat that they have."""
        removed = entrants.c.status == "removed"
        if await _count(self._connection, self._entrants, removed) >= MAX_REMOVALS:
            detail = f"you have removed {MAX_REMOVALS:,} entrants; make a private tournament"
            raise Refusal("too_many_removals", detail)
        await self.set_status(player, "removed")
        await add_jobs(self._database, self._connection, [_wake_now(self._id)])

    async def adjust(self, player: str, points: int, reason: str, receipt: Receipt | None) -> None:
        """A request that comes again with its idempotency key adds nothing."""
        query = sa.select(adjustments.c.request_key, adjustments.c.request_digest)
        made = await self._connection.execute(query.where(adjustments.c.tournament_id == self._id))
        receipts = made.all()
        for key, digest in receipts:
            if receipt and key == receipt.key:
                return check_is_the_same(receipt, digest)
        if len(receipts) >= MAX_ADJUSTMENTS:
            detail = f"a tournament may have {MAX_ADJUSTMENTS} adjustments at most"
            raise Refusal("too_many_adjustments", detail)
        key, digest = receipt or (None, None)
        row = {"player_id": player, "points": points, "reason": reason, "at": clock.now()}
        place = {"tournament_id": self._id, "number": len(receipts) + 1}
        request = {"request_key": key, "request_digest": digest}
        return await self._write(adjustments.insert(), row | place | request)

    async def seat(self, number: int, seating: Seating) -> None:
        """Store a round's pairing, unless it has one. Its games get their ids now, so that making
        them is safe to repeat."""
        key = {"tournament_id": self._id, "round": number}
        if await _count(self._connection, *(round_seats.c[name] == key[name] for name in key)):
            return
        tables = [(new_game_id(), table) for table in seating.tables]
        seats = [(game, id) for game, ids in (*tables, (None, seating.byes)) for id in ids]
        rows = [
            key | {"player_id": id, "position": n, "game_id": game, "is_over": game is None}
            for n, (game, id) in enumerate(seats)
        ]
        if rows:
            await self._write(round_seats.insert().values(no_show=False), rows)

    async def count(self, outcomes: Mapping[str, Outcome]) -> None:
        """Copy what is new in some games' outcomes. A no-show is withdrawn only once for a game,
        so they can enter again while it goes on."""
        among, seats = self._database.among, round_seats.c
        uncounted = sa.select(round_seats).where(among(seats.game_id, outcomes), ~seats.is_over)
        rows, absent = [], []
        for seat in await self._connection.execute(uncounted):
            outcome, player = outcomes[seat.game_id], seat.player_id
            if is_absent := player in outcome.no_shows and not seat.no_show:
                absent.append(player)
            if outcome.is_over or is_absent:
                finish = outcome.finishes.get(player)
                rows.append(
                    {"game": seat.game_id, "player": player, "is_over": outcome.is_over}
                    | {"no_show": seat.no_show or is_absent}
                    | (finish._asdict() if finish else _NO_FINISH)
                )
        if rows:
            await self._write(_COUNT_SEAT, rows)
        if absent:
            which = (among(entrants.c.player_id, absent), entrants.c.status == "entered")
            await self._write(
                entrants.update().where(self._entrants, *which).values(status="no_show")
            )

    async def erase_text(self) -> None:
        self.tournament = self.tournament._replace(name=ERASED_NAME, description=None)
        own = adjustments.update().where(adjustments.c.tournament_id == self._id)
        await self._write(own.values(reason=None))

    async def log(self, act: Act) -> None:
        await log_act(self._connection, act)

    async def _forget_those_who_never_played(self) -> None:
        """Or entering and withdrawing could make the standings any length."""
        if await _count(self._connection, self._entrants) >= MAX_ENTRANTS:
            adjusted = any_row(
                adjustments.c.tournament_id == self._id,
                adjustments.c.player_id == entrants.c.player_id,
            )
            gone = (entrants.c.called == 0, entrants.c.status != "removed", ~IS_READY, ~adjusted)
            await self._write(entrants.delete().where(self._entrants, *gone))

    async def _write(self, statement: sa.Executable, rows: Any = None) -> None:
        await self._connection.execute(statement, rows)
        self.has_written = True


Work: TypeAlias = Callable[[Edit], Awaitable[None]]
"""It may be run again, after an attempt that changed nothing. A refusal undoes all of it."""


class TournamentWriter:
    def __init__(self, database: Database, notices: Notices, outages: KnownOutages) -> None:
        self._database, self._notices, self._outages = database, notices, outages

    async def create(
        self, organiser: str, make: Callable[[], Tournament], receipt: Receipt | None, most: float
    ) -> Tournament:
        """With a receipt, a repeated request finds the tournament that the first one made."""
        key = receipt.key if receipt else None

        async def work(connection: AsyncConnection) -> Tournament:
            actor = await _lock_player(connection, organiser)
            repeated = TOURNAMENTS.where(tournaments.c.request_key == key)
            if receipt and (row := (await connection.execute(repeated)).first()):
                check_is_the_same(receipt, (setup := setup_of(row)).request_digest)
                return tournament_of(row, setup)
            new = make()
            check_not_muted(actor)
            theirs = tournaments.c.organiser == organiser
            if await _count(connection, theirs, _is_unfinished()) >= most:
                detail = f"you organise {most} unfinished tournaments; finish or cancel one"
                raise Refusal("too_many_tournaments", detail)
            fixed = {"id": new.id, "organiser": organiser, "request_key": key}
            settings = {"visibility": new.setup.visibility, "setup": setup_json(new.setup)}
            await connection.execute(tournaments.insert(), fixed | settings | _columns(new))
            await self._set_timer(connection, new)
            return new

        return await self._database.transact(work)

    async def change(
        self, id: str, work: Work, *, actor: str | None = None, even_if_damaged: bool = False
    ) -> Tournament:
        """`actor` is the player who asks, who must not have been banned or deleted meanwhile."""
        if not ID.fullmatch(id):
            raise no_such_tournament()

        async def in_transaction(connection: AsyncConnection) -> tuple[Tournament, list[Notice]]:
            player = await _lock_player(connection, actor) if actor else None
            before = await _lock_tournament(connection, id, even_if_damaged=even_if_damaged)
            await work(edit := Edit(self._database, connection, before, player))
            after = edit.tournament
            if edit.has_written:
                row = (await connection.execute(ONE, {"tournament": id})).one()
                after = after._replace(entrant_count=row.entrant_count, games_left=row.games_left)
            after = schedule.settled(after, now := clock.now())
            if after == before and not edit.has_written:
                return before, []
            after = after._replace(version=before.version + 1, changed_at=now)
            return after, await self._save(connection, before, after)

        changed, notices = await self._database.transact(
            in_transaction, "writes" if actor else "jobs"
        )
        self._notices.deliver(notices)
        return changed

    async def wipe_erased(self) -> None:
        await self._database.wipe_erased()

    async def _save(
        self, connection: AsyncConnection, before: Tournament, after: Tournament
    ) -> list[Notice]:
        own = tournaments.update().where(tournaments.c.id == after.id)
        await connection.execute(own, _columns(after))
        if after.called > before.called:
            ready = entrants.update().where(entrants.c.tournament_id == after.id, IS_READY)
            await connection.execute(ready.values(called=after.called))
        old_timer = (jobs.c.kind == WAKE, jobs.c.key == timer_key(before))
        await connection.execute(jobs.delete().where(*old_timer))
        await self._set_timer(connection, after)
        if not (told := _notifications(before, after)):
            return []
        await publish(connection, *told)
        await self._database.notify(connection, notice := (TOURNAMENT_NEWS, after.id))
        return [notice]

    async def _set_timer(self, connection: AsyncConnection, tournament: Tournament) -> None:
        if (due := schedule.due_at(tournament, self._outages.on_record)) is not None:
            await add_jobs(self._database, connection, [Job(WAKE, timer_key(tournament), due)])


def timer_key(tournament: Tournament) -> str:
    return f"{tournament.id}:{tournament.version}"


async def on_departure(
    database: Database, connection: AsyncConnection, player: str, erase: bool
) -> None:
    """Wake the tournaments of a player who is being banned or deleted, and erase their text."""
    organised = tournaments.c.organiser == player
    if erase:
        text = {"name": ERASED_NAME, "description": None}
        await connection.execute(tournaments.update().where(organised).values(text))
        theirs = adjustments.c.tournament_id.in_(sa.select(tournaments.c.id).where(organised))
        await connection.execute(adjustments.update().where(theirs).values(reason=None))
    unfinished = sa.select(tournaments.c.id).where(_is_unfinished())
    entered = unfinished.join(entrants).where(entrants.c.player_id == player)
    ids = await connection.scalars(sa.union(unfinished.where(organised), entered))
    await add_jobs(database, connection, [_wake_now(id) for id in ids])


def _wake_now(id: str) -> Job:
    """Its key is new, since a job that is in hand may have read the tournament too early."""
    return Job(WAKE, f"{id}:{new_id()}", clock.now())


def _is_unfinished() -> sa.ColumnElement[bool]:
    return tournaments.c.status.in_(UNFINISHED)


def _columns(tournament: Tournament) -> dict[str, Any]:
    return {name: getattr(tournament, name) for name in CHANGEABLE}


def _notifications(before: Tournament, after: Tournament) -> list[Notification]:
    topics = []
    if after.round > before.round and not before.is_over:
        topics.append("tournament.round_started")
    if after.is_over and not before.is_over:
        topics.append(f"tournament.{after.status}")
    key, about = f"{after.id}:{after.round}", {"tournament": after.id, "round": after.round}
    return [Notification(topic, key, after.changed_at, about) for topic in topics]


async def _count(connection: AsyncConnection, *conditions: sa.ColumnElement[bool]) -> int:
    return await connection.scalar(sa.select(sa.func.count()).where(*conditions)) or 0


async def _lock_player(connection: AsyncConnection, id: str) -> Row:
    query = sa.select(players).where(players.c.id == id).with_for_update(key_share=True)
    if (row := (await connection.execute(query)).first()) is None or row.standing != "active":
        raise Refusal("unauthenticated", "this player has been deleted or banned")
    return row


async def _lock_tournament(
    connection: AsyncConnection, id: str, *, even_if_damaged: bool
) -> Tournament:
    """It is read by a second statement, so that its counts include what the lock waited for."""
    own = sa.select(tournaments.c.id).where(tournaments.c.id == id)
    if not await connection.scalar(own.with_for_update(key_share=True)):
        raise no_such_tournament()
    row = (await connection.execute(ONE, {"tournament": id})).one()
    try:
        return tournament_of(row, setup_of(row))
    except Damaged:
        if not even_if_damaged:
            raise
        return tournament_of(row, _UNREADABLE)
