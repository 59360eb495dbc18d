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
    sa.Column("data", sa.Text),
    sa.Index("jobs_by_due_at", "due_at"),
    sa.Index("jobs_by_kind", "kind", "due_at"),
)

# Each notification on a topic becomes a job of this kind, due so long afterwards. The topic
# `to:ID` takes every notification that is addressed to that player.
subscriptions = sa.Table(
    "subscriptions",
    metadata,
    sa.Column("topic", Id, primary_key=True),
    sa.Column("kind", Id, primary_key=True),
    sa.Column("delay", sa.BigInteger, nullable=False),
)
