"""Who is connected, as each replica last said."""

import sqlalchemy as sa

from app.db.schema.base import Id, metadata, partial_index

presence = sa.Table(
    "presence",
    metadata,
    sa.Column("player_id", Id, primary_key=True),
    sa.Column("replica", Id, primary_key=True),
    sa.Column("connected", sa.Boolean, nullable=False),  # for as long as the replica is seen
    sa.Column("accepting", sa.Boolean, nullable=False),  # a socket takes invitations
    sa.Column("terms", sa.Text),  # which ones, as JSON, if it said
    sa.Column("asked_at", sa.BigInteger, nullable=False),  # their last request
    sa.Column("closed_at", sa.BigInteger, nullable=False),  # their last socket
    sa.Column("expires_at", sa.BigInteger),
    partial_index("presence_accepting", "player_id", where="accepting"),
)

# A replica's one lease stands for all of its sockets.
replicas = sa.Table(
    "replicas",
    metadata,
    sa.Column("id", Id, primary_key=True),
    sa.Column("seen_at", sa.BigInteger, nullable=False),
)
