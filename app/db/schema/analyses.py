"""Analyses of finished games."""

import sqlalchemy as sa

from app.db.schema.base import Id, metadata

analyses = sa.Table(
    "analyses",
    metadata,
    sa.Column("game_id", Id, primary_key=True),
    sa.Column("asked_by", Id, nullable=False),
    sa.Column("asked_at", sa.BigInteger, nullable=False),
    sa.Column("status", sa.Text, nullable=False),
    sa.Column("moves", sa.Text, nullable=False),  # those done so far
    sa.Index("analyses_by_asker", "asked_by", "asked_at"),
)
