"""What can keep a player from a seat, besides the game itself: a quota, a block or no-shows.

Each is checked in the commit's transaction, with the player's row locked.
"""

import math
from collections.abc import Collection

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from app.db.database import Database
from app.db.schema.games import OPEN, no_shows, seats
from app.db.schema.players import blocks
from app.games.commands.matching import NO_SHOWS_COUNT_FOR, wait_after
from app.games.store.rows import FREE_RATED_SEATS, Arrival, ChangeRow, Quotas
from app.jobs.store import Job, add_jobs
from app.runtime.clock import Millis
from boardroom.wire.problems import Refusal

_player = sa.bindparam("player", type_=sa.Text)
_OPEN_GAMES = sa.select(sa.func.count()).where(
    seats.c.player_id == _player, seats.c.status.in_(OPEN), ~seats.c.resigned
)
_BLOCK = sa.select(blocks.c.at).where(
    blocks.c.player_id == sa.bindparam("host"), blocks.c.blocked_id == _player
)
_NO_SHOWS = sa.select(sa.func.count(), sa.func.max(no_shows.c.at)).where(
    no_shows.c.player_id == _player, no_shows.c.expires_at > sa.bindparam("now")
)


async def check_arrival(
    database: Database, connection: AsyncConnection, arrival: Arrival, quotas: Quotas, now: Millis
) -> None:
    who, most = {"player": arrival.player}, quotas.open_games
    if most < math.inf and (await connection.scalar(_OPEN_GAMES, who) or 0) >= most:
        raise Refusal("too_many_games", f"you have {most} unfinished games; finish or leave one")
    if arrival.is_rated:
        count, last = (await connection.execute(_NO_SHOWS, who | {"now": now})).one()
        if count and (wait := math.ceil((last + wait_after(count) - now) / 1000)) > 0:
            detail = f"you failed to show for {count} rated games; wait {wait} s, or play unrated"
            raise Refusal("must_wait", detail, retry_after=wait)
    if (
        arrival.host != arrival.player
        and (await connection.execute(_BLOCK, who | {"host": arrival.host})).first()
    ):
        raise Refusal("blocked", "this table's host has blocked you; join or create another")
    if arrival.matched_with and await connection.scalar(
        blocks_between(database, arrival.player, arrival.matched_with)
    ):
        raise Refusal("blocked", "there is a block between you and a player here; ask for a match")


def blocks_between(database: Database, player: str, others: Collection[str]) -> sa.Executable:
    """Selects those of the others who have blocked the player, or whom the player has blocked."""
    by, of = blocks.c.player_id, blocks.c.blocked_id
    return sa.union_all(
        sa.select(of).where(by == player, database.among(of, others)),
        sa.select(by).where(of == player, database.among(by, others)),
    )


async def write_no_show(
    database: Database, connection: AsyncConnection, player: str, change: ChangeRow
) -> None:
    """A player who now must wait also loses the rated seats that they took beforehand."""
    when = {"at": change.at, "expires_at": change.at + NO_SHOWS_COUNT_FOR}
    await connection.execute(
        no_shows.insert(), {"player_id": player, "game_id": change.game_id, **when}
    )
    count, _ = (await connection.execute(_NO_SHOWS, {"player": player, "now": change.at})).one()
    if wait_after(count):
        await add_jobs(database, connection, [Job(FREE_RATED_SEATS, player, change.at)])
