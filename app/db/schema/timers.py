"""When the server was away."""

import sqlalchemy as sa

from app.db.schema.base import metadata

# The latest `at` is when any replica last wrote, by the database's clock. A replica that finds
# every row locked adds one, so there are at most as many as replicas.
heartbeat = sa.Table(
    "heartbeat",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("at", sa.BigInteger),
)


outages = sa.Table(
    "outages",
    metadata,
    sa.Column("ended_at", sa.BigInteger, primary_key=True, autoincrement=False),
    sa.Column("started_at", sa.BigInteger, nullable=False),
)
