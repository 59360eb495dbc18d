"""Keeping the index of held seats, within their sender's limits and their players' blocks."""

from collections.abc import Container

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from app.db.database import Database
from app.db.schema.games import invitations
from app.db.schema.players import blocks
from app.games.store.rows import ChangeRow, Invitations, Quotas
from boardroom.wire.problems import Refusal


async def write_invitations(
    database: Database,
    connection: AsyncConnection,
    change: ChangeRow,
    seats: Invitations,
    quotas: Quotas,
    active: Container[str],
) -> None:
    """The rows of the sender and of those newly invited are locked."""
    here = invitations.c.game_id == change.game_id
    await connection.execute(
        invitations.delete().where(here, invitations.c.player_id.not_in(seats.held))
    )
    rows = [
        {
            "game_id": change.game_id,
            "player_id": id,
            "seq": change.seq,
            "sender": seats.sender if counts else None,
        }
        for id, counts in seats.held.items()
    ]
    if rows:
        await connection.execute(database.insert_if_new(invitations), rows)
    if not seats.new:
        return
    if any(player not in active for player in seats.new):
        raise Refusal("player_not_found", "a player for this table has just been deleted or banned")
    blockers = (blocks.c.player_id.in_(seats.new), blocks.c.blocked_id == seats.sender)
    if await connection.scalar(sa.select(sa.exists().where(*blockers))):
        raise Refusal("blocked", "a player whom this would invite has blocked you")
    if limited := [player for player in seats.new if seats.held[player]]:
        await _check_quotas(connection, seats.sender, limited, quotas)


async def _check_quotas(
    connection: AsyncConnection, sender: str | None, invited: list[str], quotas: Quotas
) -> None:
    sent = sa.select(invitations.c.player_id).where(invitations.c.sender == sender)
    unanswered = (await connection.scalars(sent)).all()
    if len(unanswered) > quotas.invitations:
        detail = f"you have {quotas.invitations} unanswered invitations; withdraw one first"
        raise Refusal("too_many_invitations", detail)
    for player in invited:
        if unanswered.count(player) > (most := quotas.invitations_to_one):
            detail = f"{player} has yet to answer {most} of your invitations; wait, or withdraw one"
            raise Refusal("too_many_invitations", detail)
