"""Timed bans, mutes, sessions' devices, why tokens ended, former seats, and guards on ratings."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"

Id = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
Time = sa.BigInteger


def upgrade() -> None:
    columns: dict[str, list[sa.Column[Any]]] = {
        "players": [
            sa.Column("ban_reason", sa.Text),
            sa.Column("banned_until", Time),
            _flag("muted"),
            sa.Column("mute_reason", sa.Text),
            sa.Column("muted_until", Time),
        ],
        "tokens": [sa.Column("user_agent", sa.Text), sa.Column("used_at", Time)],
        "kept_bans": [sa.Column("expires_at", Time)],
        "rating_changes": [_flag("is_correction"), _flag("is_refunded")],
    }
    for table, added in columns.items():
        for column in added:
            op.add_column(table, column)
    timed = sa.text("banned_until IS NOT NULL")
    op.create_index(
        "players_by_ban_end",
        "players",
        ["banned_until"],
        postgresql_where=timed,
        sqlite_where=timed,
    )

    op.create_table(
        "ended_tokens", _key("hash"), _needed("cause", sa.Text), _needed("expires_at", Time)
    )
    op.create_index("ended_tokens_by_expiry", "ended_tokens", ["expires_at"])
    op.create_table(
        "resignation_wins", _key("player_id"), _key("resigner"), _needed("expires_at", Time)
    )
    op.create_table("former_seats", _key("player_id"), _key("game_id"), _needed("seq", sa.Integer))
    op.create_index("former_seats_by_game", "former_seats", ["game_id"])


def _key(name: str) -> sa.Column[Any]:
    return sa.Column(name, Id, primary_key=True)


def _needed(name: str, kind: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False)


def _flag(name: str) -> sa.Column[Any]:
    return sa.Column(name, sa.Boolean, nullable=False, server_default=sa.false())
