"""Committing a change that also touches seats, chat or players, in a transaction of its own.

Locks are always taken in one order: players by id, then the game.
"""

from collections.abc import Mapping

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from app.db.database import Database, Row
from app.db.schema.games import OPEN, changes, chat, games, seats
from app.db.schema.players import players
from app.games.store.rows import Commit, Effects, Outcome
from app.jobs.store import add_jobs
from app.players.ratings import Rating
from boardroom.wire.problems import Refusal


async def commit_with_effects(
    database: Database, connection: AsyncConnection, commit: Commit, effects: Effects
) -> bool:
    """Says whether the change was stored."""
    change, actor = commit.change, effects.chat[0] if effects.chat else effects.joiner
    concerned = {*filter(None, [actor]), *(effects.outcome.won if effects.outcome else ())}
    locked = await _lock_players(database, connection, concerned) if concerned else {}
    if actor and (actor not in locked or locked[actor].standing != "active"):
        raise Refusal("unauthenticated", "this player has been deleted or banned")
    if not await _write_game(database, connection, commit, effects):
        return False
    if effects.joiner:
        await _check_quota(connection, effects.joiner, effects.most_open_games)

    await connection.execute(changes.insert(), change._asdict())
    if effects.chat:
        line = {"game_id": change.game_id, "seq": change.seq, "player_id": actor}
        await connection.execute(chat.insert(), line | {"text": effects.chat[1]})
    else:
        await _write_seats(connection, change.game_id, effects)
    if effects.outcome:
        await _write_outcome(connection, effects.outcome, locked)
    await add_jobs(database, connection, effects.jobs)
    await database.notify(connection, *effects.notices)
    return True


async def _lock_players(
    database: Database, connection: AsyncConnection, ids: set[str]
) -> Mapping[str, Row]:
    query = sa.select(players).where(database.among(players.c.id, ids)).order_by(players.c.id)
    return {row.id: row for row in await connection.execute(query.with_for_update(key_share=True))}


async def _write_game(
    database: Database, connection: AsyncConnection, commit: Commit, effects: Effects
) -> bool:
    game_id = commit.change.game_id
    values = {
        "seq": commit.change.seq,
        "to_act": commit.to_act,
        "due_at": commit.due_at,
        "status": effects.status,
        **({} if effects.status == "waiting" else {"pool": None}),
    }
    statement: sa.Executable
    if effects.opening:  # Nothing is inserted if another game has its pool or request key.
        statement = database.insert_if_new(games).returning(games.c.id)
        values = {"id": game_id, **effects.opening._asdict(), **values}
    else:
        current = sa.and_(games.c.id == game_id, games.c.seq == commit.seen)
        statement = games.update().where(current).returning(games.c.id)
    return (await connection.execute(statement, values)).first() is not None


async def _check_quota(connection: AsyncConnection, player: str, most: float) -> None:
    if most == float("inf"):
        return
    playing = (seats.c.player_id == player, seats.c.status.in_(OPEN), ~seats.c.resigned)
    if (await connection.scalar(sa.select(sa.func.count()).where(*playing)) or 0) >= most:
        raise Refusal("too_many_games", f"you have {most} unfinished games; finish or leave one")


async def _write_seats(connection: AsyncConnection, game_id: str, effects: Effects) -> None:
    if not effects.opening:
        await connection.execute(seats.delete().where(seats.c.game_id == game_id))
    rows = [
        {"game_id": game_id, "player_id": player, "status": effects.status, "resigned": resigned}
        for player, resigned in effects.seats.items()
    ]
    if rows:
        await connection.execute(seats.insert(), rows)


async def _write_outcome(
    connection: AsyncConnection, outcome: Outcome, locked: Mapping[str, Row]
) -> None:
    before = {
        player: None if row.rating is None else Rating(row.mu, row.sigma, row.rating)
        for player, row in locked.items()
    }
    after = outcome.rate(before) if outcome.rate else {}
    rows = []
    for player, won in outcome.won.items():
        row, rating = locked[player], after.get(player)
        rated = {**rating._asdict(), "rated_games": row.rated_games + 1} if rating else {}
        played = {"games_played": row.games_played + 1, "games_won": row.games_won + won}
        rows.append({"player": player, **played, **rated})
    await connection.execute(players.update().where(players.c.id == sa.bindparam("player")), rows)
