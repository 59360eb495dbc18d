"""Players and their tokens."""

import sqlalchemy as sa

from app.db.schema.base import Id, metadata, partial_index

players = sa.Table(
    "players",
    metadata,
    sa.Column("id", Id, primary_key=True),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("standing", sa.Text, nullable=False),  # active, banned or deleted
    sa.Column("created_at", sa.BigInteger, nullable=False),
    sa.Column("username", sa.Text),
    sa.Column("username_key", Id),
    sa.Column("password_hash", sa.Text),
    sa.Column("mu", sa.Double),
    sa.Column("sigma", sa.Double),
    sa.Column("rating", sa.Integer),
    sa.Column("rated_games", sa.Integer, nullable=False),
    sa.Column("games_played", sa.Integer, nullable=False),
    sa.Column("games_won", sa.Integer, nullable=False),
    partial_index(
        "players_by_username", "username_key", where="username_key IS NOT NULL", unique=True
    ),
    partial_index("players_by_rating", "kind", "rating", "id", where="rating IS NOT NULL"),
)


tokens = sa.Table(
    "tokens",
    metadata,
    sa.Column("hash", Id, primary_key=True),
    sa.Column("player_id", Id, sa.ForeignKey("players.id"), nullable=False),
    sa.Column("created_at", sa.BigInteger, nullable=False),
    sa.Index("tokens_by_player", "player_id"),
)

# When each guest was last seen, to within an hour. The row of the empty id has the time at which
# this table was made, which stands for all earlier visits.
visits = sa.Table(
    "visits",
    metadata,
    sa.Column("player_id", Id, primary_key=True),
    sa.Column("at", sa.BigInteger, nullable=False),
)
