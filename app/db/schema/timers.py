"""When the server was away."""

import sqlalchemy as sa

from app.db.schema.base import metadata

# One row: the last time that any replica reached the database, by the database's clock.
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
