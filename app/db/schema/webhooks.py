"""Webhooks, and the latest attempts to deliver to each."""

import sqlalchemy as sa

from app.db.schema.base import Id, metadata

webhooks = sa.Table(
    "webhooks",
    metadata,
    sa.Column("id", Id, primary_key=True),
    sa.Column("url", sa.Text, nullable=False),
    sa.Column("secret", sa.Text, nullable=False),
    sa.Column("events", sa.Text, nullable=False),
    sa.Column("turn_delay", sa.BigInteger, nullable=False),
    sa.Column("created_at", sa.BigInteger, nullable=False),
    sa.Column("key_name", Id),  # the service key that added it, or last enabled it
    sa.Column("disabled", sa.Text),  # why it is
    sa.Column("failing_since", sa.BigInteger),  # the first failure since the last success
    sa.Column("paused_until", sa.BigInteger),  # as its receiver asked, with Retry-After
)

deliveries = sa.Table(
    "deliveries",
    metadata,
    sa.Column("webhook_id", Id, primary_key=True),
    sa.Column("at", sa.BigInteger, primary_key=True, autoincrement=False),
    sa.Column("id", Id, primary_key=True),
    sa.Column("type", sa.Text, nullable=False),
    sa.Column("attempt", sa.Integer, nullable=False),
    sa.Column("outcome", sa.Text, nullable=False),
    sa.Column("status", sa.Integer),  # of the receiver's answer
    sa.Column("error", sa.Text),
)
