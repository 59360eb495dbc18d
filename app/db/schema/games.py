"""Games, their changes, seats and chat."""

import sqlalchemy as sa

from app.db.schema.base import Id, metadata, partial_index

# Every move changes `seq` and `to_act`, so neither is indexed. Ids sort by age.
games = sa.Table(
    "games",
    metadata,
    sa.Column("id", Id, primary_key=True),
    sa.Column("seq", sa.Integer, nullable=False),  # the version: its last event
    sa.Column("to_act", Id),  # the player whom it waits for
    sa.Column("due_at", sa.BigInteger),  # when to look at it again; may be early, never late
    sa.Column("status", sa.Text, nullable=False),
    sa.Column("ruleset", sa.Text, nullable=False),
    sa.Column("visibility", sa.Text, nullable=False),
    sa.Column("move_seconds", sa.Integer),
    sa.Column("pool", Id),  # the kind of table, while it waits for matchmaking
    sa.Column("request_key", Id),  # makes a repeated request find the same game
    sa.Column("setup", sa.Text, nullable=False),  # what never changes, the deck included
    sa.Column("tournament_id", Id),
    sa.Column("orders", sa.Text),  # its players' standing orders, which no change holds
    sa.Column("orders_version", sa.Integer, nullable=False, server_default="0"),
    sa.Index("games_by_age", "visibility", "id"),
    sa.Index("games_by_status", "visibility", "status", "id"),
    sa.Index("games_by_ruleset", "visibility", "ruleset", "id"),
    sa.Index("games_by_status_and_ruleset", "visibility", "status", "ruleset", "id"),
    partial_index("games_by_due_at", "due_at", where="due_at IS NOT NULL"),
    partial_index("games_by_tournament", "tournament_id", "id", where="tournament_id IS NOT NULL"),
    partial_index("games_by_pool", "pool", where="pool IS NOT NULL", unique=True),
    partial_index(
        "games_by_request_key", "request_key", where="request_key IS NOT NULL", unique=True
    ),
)

# Append-only until the game is archived. It has no foreign key, which would cost every move a
# look-up and a lock.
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

# The changes of a game that is over, packed. `app.games.store.changes` reads both.
archives = sa.Table(
    "archives",
    metadata,
    sa.Column("game_id", Id, sa.ForeignKey("games.id"), primary_key=True),
    sa.Column("data", sa.LargeBinary, nullable=False),
)

# An index into the snapshots, for finding a player's games. House bots are left out.
seats = sa.Table(
    "seats",
    metadata,
    sa.Column("game_id", Id, sa.ForeignKey("games.id"), primary_key=True),
    sa.Column("player_id", Id, primary_key=True),
    sa.Column("status", sa.Text, nullable=False),  # the game's
    sa.Column("resigned", sa.Boolean, nullable=False),
    sa.Column("seated", sa.Boolean, nullable=False, server_default=sa.true()),  # or only its host
    sa.Index("seats_by_player", "player_id", "game_id"),
    sa.Index("seats_by_player_and_status", "player_id", "status", "game_id"),
)

# Another index into the snapshots: the seats that are held for someone who has yet to answer.
invitations = sa.Table(
    "invitations",
    metadata,
    sa.Column("game_id", Id, primary_key=True),
    sa.Column("player_id", Id, primary_key=True),
    sa.Column("seq", sa.Integer, nullable=False),  # the game's, when the seat was held
    sa.Column("sender", Id),  # null for a rematch, which counts against no limit
    sa.Index("invitations_by_player", "player_id", "game_id"),
    sa.Index("invitations_by_sender", "sender", "player_id"),
)

# Who has left a table before its start, or lost an invitation to it. They may still report what
# they were shown there.
former_seats = sa.Table(
    "former_seats",
    metadata,
    sa.Column("player_id", Id, primary_key=True),
    sa.Column("game_id", Id, primary_key=True),
    sa.Column("seq", sa.Integer, nullable=False),  # the game's, when they left
    sa.Index("former_seats_by_game", "game_id"),
)

LABEL = 0
"""The `seq` under which `chat` keeps a game's label, so that it is erased as chat is."""

chat = sa.Table(
    "chat",
    metadata,
    sa.Column("game_id", Id, sa.ForeignKey("games.id"), primary_key=True),
    sa.Column("seq", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("player_id", Id, nullable=False),
    sa.Column("text", sa.Text, nullable=False),
    sa.Index("chat_by_player", "player_id"),
)

# The table that each request for a match with an idempotency key led to.
match_requests = sa.Table(
    "match_requests",
    metadata,
    sa.Column("key", Id, primary_key=True),
    sa.Column("digest", sa.Text, nullable=False),
    sa.Column("game_id", Id, nullable=False),
    sa.Column("expires_at", sa.BigInteger, nullable=False),
    sa.Index("match_requests_by_expiry", "expires_at"),
    sa.Index("match_requests_by_game", "game_id"),
)

no_shows = sa.Table(
    "no_shows",
    metadata,
    sa.Column("player_id", Id, primary_key=True),
    sa.Column("game_id", Id, primary_key=True),
    sa.Column("at", sa.BigInteger, nullable=False),
    sa.Column("expires_at", sa.BigInteger, nullable=False),
    sa.Index("no_shows_by_game", "game_id"),
)


OPEN = ("waiting", "playing")
