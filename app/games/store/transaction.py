"""Committing a change that also touches seats, chat or players, in a transaction of its own.

Locks are always taken in one order: players by id, then the game.
"""

from collections.abc import Mapping, Sequence

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from app.db.database import Database, Row
from app.db.schema.games import LABEL, changes, chat, former_seats, games, seats
from app.db.schema.players import players
from app.games.store import arrivals, matches
from app.games.store.invitations import write_invitations
from app.games.store.ratings import write_result
from app.games.store.rows import Commit, Effects, OrdersCommit
from app.jobs.store import add_jobs, publish
from app.players.sanctions import check_not_banned, check_not_muted
from app.players.store.acts import log_act
from boardroom.wire.problems import Refusal

# Building a statement costs more than running it, so those that end every game are built once.
_LOCK_PLAYERS = (
    sa.select(players)
    .where(players.c.id.in_(sa.bindparam("ids", expanding=True)))
    .order_by(players.c.id)
    .with_for_update(key_share=True)
)
# `due_at` only moves earlier here, since a ban may have just made the game due at once.
_due = sa.bindparam("due", type_=sa.BigInteger)
_ADVANCE = (
    games.update()
    .where(games.c.id == sa.bindparam("game"), games.c.seq == sa.bindparam("seen"))
    .where(games.c.orders_version == sa.bindparam("orders_seen"))
    .values(due_at=sa.case((games.c.due_at < _due, games.c.due_at), else_=_due))
    .returning(games.c.id)
)
_APPEND, _SEAT = changes.insert(), seats.insert()
_UNSEAT = seats.delete().where(seats.c.game_id == sa.bindparam("game"))


async def commit_with_effects(
    database: Database, connection: AsyncConnection, commit: Commit, effects: Effects
) -> bool:
    """Says whether the change was stored. A refusal undoes all of it."""
    change, actor = commit.change, _actor(effects)
    locked = await _lock_players(connection, _concerned(effects))
    active = _active(locked)
    if actor and actor not in active:
        if actor in locked:
            check_not_banned(locked[actor], contact=None)
        raise Refusal("unauthenticated", "this token's player has been deleted", reason="deleted")
    if effects.speaker:
        check_not_muted(locked[effects.speaker])
    if not await _write_game(database, connection, commit, effects):
        return False
    if effects.receipt:
        await matches.write_receipt(
            database, connection, effects.receipt, change.game_id, change.at
        )
    if effects.arrival:
        await arrivals.check_arrival(
            database, connection, effects.arrival, effects.quotas, change.at
        )
    if effects.invitations:
        await write_invitations(
            database, connection, change, effects.invitations, effects.quotas, active
        )

    await connection.execute(_APPEND, change._asdict())
    if effects.label and effects.label[0] in active:
        await _write_line(connection, change.game_id, LABEL, *effects.label)
    if effects.chat:
        await _write_line(connection, change.game_id, change.seq, *effects.chat)
    else:
        await _write_seats(connection, change.game_id, effects)
    if effects.result:
        await write_result(database, connection, change, effects.result, locked)
    if effects.no_show and effects.no_show in active:
        await arrivals.write_no_show(database, connection, effects.no_show, change)
    if effects.departed:
        place = {"game_id": change.game_id, "seq": change.seq}
        rows = [{"player_id": player, **place} for player in effects.departed]
        await connection.execute(database.upsert(former_seats), rows)
    await log_act(connection, effects.act)
    await add_jobs(database, connection, effects.jobs)
    await publish(connection, *effects.notifications, *commit.turn_started())
    await database.notify(connection, *effects.notices)
    return True


async def commit_started(
    database: Database, connection: AsyncConnection, commits: Sequence[Commit]
) -> set[str]:
    """Store new games that start with their seats filled, in a few statements for them all.

    Gives the ids of those that were stored. A game whose id is in use is left as it is.
    """
    new = {each.change.game_id: (each, each.effects) for each in commits if each.effects}
    seated = {player for _, effects in new.values() for player in effects.members}
    locked = await _lock_players(connection, seated)
    active = _active(locked)
    rows = [
        # A game is due at once if a player has been banned or deleted, which resigns their seat.
        {"id": game_id, "due_at": commit.due_at if effects.members.keys() <= active else 0}
        | {"seq": commit.change.seq, "to_act": commit.to_act, "status": effects.status}
        | effects.opening._asdict()
        for game_id, (commit, effects) in new.items()
        if effects.opening
    ]
    insert = database.insert_if_new(games).returning(games.c.id)
    ids = set(await connection.scalars(insert, rows))
    if stored := [new[game_id] for game_id in new if game_id in ids]:
        await connection.execute(_APPEND, [commit.change._asdict() for commit, _ in stored])
        await connection.execute(
            _SEAT, [row for c, effects in stored for row in _seat_rows(c.change.game_id, effects)]
        )
        told = (
            each for c, effects in stored for each in (*effects.notifications, *c.turn_started())
        )
        await publish(connection, *told)
        await database.notify(connection, *(each for _, e in stored for each in e.notices))
    return ids


async def commit_orders(connection: AsyncConnection, commit: OrdersCommit) -> bool:
    """It sends no notice. A replica that has cached the old orders finds out when it commits."""
    seen = {"game": commit.game_id, "seen": commit.seen, "orders_seen": commit.orders_seen}
    values = {"to_act": commit.to_act, "due": commit.due_at, **commit.orders._asdict()}
    if is_stored := (await connection.execute(_ADVANCE, seen | values)).first() is not None:
        await publish(connection, *commit.notifications)
    return is_stored


def _actor(effects: Effects) -> str | None:
    """Who must not have been deleted or banned meanwhile."""
    if effects.chat:
        return effects.chat[0]
    if effects.arrival:
        return effects.arrival.player
    return effects.invitations.sender if effects.invitations and effects.invitations.new else None


def _concerned(effects: Effects) -> set[str]:
    author = effects.label[0] if effects.label else None
    return {
        *filter(None, (_actor(effects), author, effects.no_show)),
        *(effects.invitations.new if effects.invitations else ()),
        *(effects.result.ranks if effects.result else ()),
    }


async def _lock_players(connection: AsyncConnection, ids: set[str]) -> Mapping[str, Row]:
    rows = await connection.execute(_LOCK_PLAYERS, {"ids": list(ids)}) if ids else ()
    return {row.id: row for row in rows}


def _active(locked: Mapping[str, Row]) -> set[str]:
    return {id for id, row in locked.items() if row.standing == "active"}


async def _write_game(
    database: Database, connection: AsyncConnection, commit: Commit, effects: Effects
) -> bool:
    game_id, due_at = commit.change.game_id, commit.due_at
    values = {
        "seq": commit.change.seq,
        "to_act": commit.to_act,
        "status": effects.status,
        **effects.orders._asdict(),
        **({} if effects.status == "waiting" else {"pool": None}),
    }
    statement: sa.Executable
    if effects.opening:  # Nothing is inserted if another game has its pool or request key.
        statement = database.insert_if_new(games).returning(games.c.id)
        values = {"id": game_id, "due_at": due_at, **effects.opening._asdict(), **values}
    else:
        statement = _ADVANCE
        values |= {"game": game_id, "seen": commit.seen, "orders_seen": commit.orders_seen}
        values["due"] = due_at
    return (await connection.execute(statement, values)).first() is not None


async def _write_line(
    connection: AsyncConnection, game_id: str, seq: int, author: str, text: str
) -> None:
    line = {"game_id": game_id, "seq": seq, "player_id": author, "text": text}
    await connection.execute(chat.insert(), line)


async def _write_seats(connection: AsyncConnection, game_id: str, effects: Effects) -> None:
    if not effects.opening:
        await connection.execute(_UNSEAT, {"game": game_id})
    if rows := _seat_rows(game_id, effects):
        await connection.execute(_SEAT, rows)


def _seat_rows(game_id: str, effects: Effects) -> list[dict[str, object]]:
    return [
        {"game_id": game_id, "player_id": player, "status": effects.status, **member._asdict()}
        for player, member in effects.members.items()
    ]
