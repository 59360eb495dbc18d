"""Players' reports, and the log of what was done with an operator's powers."""

import sqlalchemy as sa

from app.db.schema.base import Id, metadata

reports = sa.Table(
    "reports",
    metadata,
    sa.Column("id", Id, primary_key=True),
    sa.Column("reporter", Id, nullable=False),
    sa.Column("player_id", Id, nullable=False),
    sa.Column("game", Id),  # it may outlive the game
    sa.Column("reason", sa.Text, nullable=False),
    sa.Column("name", sa.Text, nullable=False),  # as it was
    sa.Column("lines", sa.Text, nullable=False),  # as they were
    sa.Column("created_at", sa.BigInteger, nullable=False),
    sa.Column("closed_at", sa.BigInteger),
    sa.Column("expires_at", sa.BigInteger, nullable=False),
    sa.Index("reports_by_reporter", "reporter", "id"),
    sa.Index("reports_by_expiry", "expires_at"),
)

admin_log = sa.Table(
    "admin_log",
    metadata,
    sa.Column("id", Id, primary_key=True),
    sa.Column("at", sa.BigInteger, nullable=False),
    sa.Column("role", sa.Text, nullable=False),  # key, moderator or command
    sa.Column("actor", sa.Text),
    sa.Column("act", sa.Text, nullable=False),
    sa.Column("target", sa.Text),
)
