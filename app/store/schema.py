"""The tables. Times are milliseconds since 1970, and JSON is stored as text, unparsed."""

import sqlalchemy as sa

metadata = sa.MetaData(
    naming_convention={"pk": "%(table_name)s_pkey", "fk": "%(table_name)s_%(column_0_name)s_fkey"}
)

# Ids sort by their bytes: that is quicker than any locale's order, and the same everywhere.
Id = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def _index(name: str, *columns: str, where: str, unique: bool = False) -> sa.Index:
    only = sa.text(where)
    return sa.Index(name, *columns, unique=unique, postgresql_where=only, sqlite_where=only)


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
    _index("players_by_username", "username_key", where="username_key IS NOT NULL", unique=True),
    _index("players_by_rating", "kind", "rating", "id", where="rating IS NOT NULL"),
)

tokens = sa.Table(
    "tokens",
    metadata,
    sa.Column("hash", Id, primary_key=True),
    sa.Column("player_id", Id, sa.ForeignKey("players.id"), nullable=False),
    sa.Column("created_at", sa.BigInteger, nullable=False),
    sa.Index("tokens_by_player", "player_id"),
)

# Every move changes `seq` and `to_act`, so neither is indexed. Ids sort by age.
games = sa.Table(
    "games",
    metadata,
    sa.Column("id", Id, primary_key=True),
    sa.Column("seq", sa.Integer, nullable=False),  # the version: its last event
    sa.Column("to_act", Id),  # the player who must move
    sa.Column("due_at", sa.BigInteger),  # when to look at it again; may be early, never late
    sa.Column("status", sa.Text, nullable=False),
    sa.Column("ruleset", sa.Text, nullable=False),
    sa.Column("visibility", sa.Text, nullable=False),
    sa.Column("move_seconds", sa.Integer),
    sa.Column("pool", Id),  # the kind of table, while it waits for matchmaking
    sa.Column("request_key", Id),  # makes a repeated request find the same game
    sa.Column("setup", sa.Text, nullable=False),  # what never changes, the deck included
    sa.Index("games_by_age", "visibility", "id"),
    sa.Index("games_by_status", "visibility", "status", "id"),
    sa.Index("games_by_ruleset", "visibility", "ruleset", "id"),
    sa.Index("games_by_status_and_ruleset", "visibility", "status", "ruleset", "id"),
    _index("games_by_due_at", "due_at", where="due_at IS NOT NULL"),
    _index("games_by_pool", "pool", where="pool IS NOT NULL", unique=True),
    _index("games_by_request_key", "request_key", where="request_key IS NOT NULL", unique=True),
)

# Append-only. It has no foreign key, which would cost every move a look-up and a lock.
changes = sa.Table(
    "changes",
    metadata,
    sa.Column("game_id", Id, primary_key=True),
    sa.Column("seq", sa.Integer, primary_key=True, autoincrement=False),  # its last event
    sa.Column("at", sa.BigInteger, nullable=False),
    sa.Column("decided_by", sa.Text, nullable=False),
    sa.Column("moves_played", sa.Integer),  # afterwards; null before the start
    sa.Column("seat", sa.Integer),  # the mover's
    sa.Column("move", sa.Text),
    sa.Column("events", sa.Text, nullable=False),  # with their secrets, but without chat text
    sa.Column("snapshot", sa.Text, nullable=False),  # the game afterwards
)

# An index into the snapshots, for finding a player's games. House bots are left out.
seats = sa.Table(
    "seats",
    metadata,
    sa.Column("game_id", Id, sa.ForeignKey("games.id"), primary_key=True),
    sa.Column("player_id", Id, primary_key=True),
    sa.Column("status", sa.Text, nullable=False),  # the game's
    sa.Column("resigned", sa.Boolean, nullable=False),
    sa.Index("seats_by_player", "player_id", "game_id"),
    sa.Index("seats_by_player_and_status", "player_id", "status", "game_id"),
)

chat = sa.Table(
    "chat",
    metadata,
    sa.Column("game_id", Id, sa.ForeignKey("games.id"), primary_key=True),
    sa.Column("seq", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("player_id", Id, nullable=False),
    sa.Column("text", sa.Text, nullable=False),
    sa.Index("chat_by_player", "player_id"),
)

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

OPEN = ("waiting", "playing")
