"""Players: their tokens, blocks and ratings."""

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
    sa.Column("rated_wins", sa.Integer, nullable=False, server_default="0"),
    sa.Column("subject", Id),  # who they are to an outside backend
    sa.Column("moderator", sa.Boolean, nullable=False, server_default=sa.false()),
    sa.Column("ban_reason", sa.Text),
    sa.Column("banned_until", sa.BigInteger),  # null for a ban with no end
    sa.Column("muted", sa.Boolean, nullable=False, server_default=sa.false()),
    sa.Column("mute_reason", sa.Text),
    sa.Column("muted_until", sa.BigInteger),
    sa.Column("email", sa.Text),  # once it is confirmed; several accounts may share one
    sa.Column("email_key", Id),
    sa.Column("pending_email", sa.Text),
    sa.Column("turn_mails", sa.Boolean, nullable=False, server_default=sa.true()),
    partial_index("players_by_email", "email_key", where="email_key IS NOT NULL"),
    partial_index("players_by_ban_end", "banned_until", where="banned_until IS NOT NULL"),
    partial_index("players_by_subject", "subject", where="subject IS NOT NULL", unique=True),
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
    sa.Column("scope", sa.Text, nullable=False, server_default="full"),
    sa.Column("key_name", Id),  # the service key that got it; empty if any key may have
    sa.Column("user_agent", sa.Text),
    sa.Column("used_at", sa.BigInteger),
    sa.Index("tokens_by_player", "player_id"),
    partial_index("tokens_by_key", "key_name", where="key_name IS NOT NULL"),
)

# Why tokens have ended, so that whoever still sends one can be told. It names no player.
ended_tokens = sa.Table(
    "ended_tokens",
    metadata,
    sa.Column("hash", Id, primary_key=True),
    sa.Column("cause", sa.Text, nullable=False),
    sa.Column("expires_at", sa.BigInteger, nullable=False),
    sa.Index("ended_tokens_by_expiry", "expires_at"),
)

# When each guest was last seen, to within an hour. The row of the empty id has the time at which
# this table was made, which stands for all earlier visits.
visits = sa.Table(
    "visits",
    metadata,
    sa.Column("player_id", Id, primary_key=True),
    sa.Column("at", sa.BigInteger, nullable=False),
)

blocks = sa.Table(
    "blocks",
    metadata,
    sa.Column("player_id", Id, primary_key=True),
    sa.Column("blocked_id", Id, primary_key=True),
    sa.Column("at", sa.BigInteger, nullable=False),
    sa.Index("blocks_by_blocked", "blocked_id"),
)

# The usernames and subjects of players who were deleted while banned. No one else may take them.
kept_bans = sa.Table(
    "kept_bans",
    metadata,
    sa.Column("hash", Id, primary_key=True),
    sa.Column("player_id", Id, nullable=False),
    sa.Column("expires_at", sa.BigInteger),
    sa.Index("kept_bans_by_player", "player_id"),
)

rating_changes = sa.Table(
    "rating_changes",
    metadata,
    sa.Column("player_id", Id, primary_key=True),
    sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),  # in order
    sa.Column("game_id", Id),  # null once the game is pruned
    sa.Column("at", sa.BigInteger, nullable=False),
    sa.Column("before", sa.Integer, nullable=False),
    sa.Column("after", sa.Integer, nullable=False),
    sa.Column("is_correction", sa.Boolean, nullable=False, server_default=sa.false()),
    sa.Column("is_refunded", sa.Boolean, nullable=False, server_default=sa.false()),
    sa.Index("rating_changes_by_game", "game_id"),
)

# Who has gained rating in the last day because another resigned.
resignation_wins = sa.Table(
    "resignation_wins",
    metadata,
    sa.Column("player_id", Id, primary_key=True),
    sa.Column("resigner", Id, primary_key=True),
    sa.Column("expires_at", sa.BigInteger, nullable=False),
)

service_keys = sa.Table(
    "service_keys",
    metadata,
    sa.Column("name", Id, primary_key=True),
    sa.Column("hash", Id, nullable=False),
    sa.Column("created_at", sa.BigInteger, nullable=False),
    sa.Index("service_keys_by_hash", "hash", unique=True),
)
