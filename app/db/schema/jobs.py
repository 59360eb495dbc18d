"""Durable jobs."""

import sqlalchemy as sa

from app.db.schema.base import Id, metadata

jobs = sa.Table(
    "jobs",
    metadata,
    sa.Column("kind", Id, primary_key=True),
    sa.Column("key", Id, primary_key=True),  # what to do it to
    sa.Column("due_at", sa.BigInteger, nullable=False),  # or, once claimed, when its lease ends
    sa.Column("tries", sa.Integer, nullable=False),
    sa.Index("jobs_by_due_at", "due_at"),
)
