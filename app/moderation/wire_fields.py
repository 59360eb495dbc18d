"""Rows as the API shows them."""

import json
from contextlib import suppress
from typing import Any

from app.db.database import Row
from app.players.names import DELETED_NAME
from app.players.profiles import profile_fields
from app.players.sanctions import ban_of, mute_of
from app.runtime.clock import as_datetime
from app.runtime.damage import Damaged, reading
from boardroom.wire.moderation import ChatLine, PlayerDetails, ReportDetails


def details(row: Row, *, with_subject: bool) -> PlayerDetails:
    return PlayerDetails(
        **profile_fields(row),
        username=row.username,
        subject=row.subject if with_subject else None,
        standing=row.standing,
        moderator=row.moderator,
        created_at=as_datetime(row.created_at),
        ban=ban_of(row),
        mute=mute_of(row),
    )


def chat_line(row: Row) -> ChatLine:
    return ChatLine(row.game_id, row.seq, row.player_id, row.name or DELETED_NAME, row.text)


def report_fields(row: Row) -> dict[str, Any]:
    """Those that its author may see."""
    return {
        "id": row.id,
        "player": row.player_id,
        "game": row.game,
        "reason": row.reason,
        "status": "open" if row.closed_at is None else "closed",
        "created_at": as_datetime(row.created_at),
    }


def report_details(row: Row) -> ReportDetails:
    """If its lines are damaged, the rest is still worth reading."""
    lines: tuple[ChatLine, ...] = ()
    with suppress(Damaged), reading("report", row.id):
        lines = tuple(ChatLine(**line) for line in json.loads(row.lines))
    return ReportDetails(
        **report_fields(row),
        reporter=row.reporter,
        reporter_name=row.reporter_name or DELETED_NAME,
        name=row.name,
        lines=lines,
        expires_at=as_datetime(row.expires_at),
        standing=row.standing or "deleted",
        game_status=row.game_status,
    )
