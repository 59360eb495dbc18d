"""Players, games and their changes."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

Id = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    _players()
    _games()
    _game_details()
    _time()


def _index_where_set(name: str, table: str, columns: list[str], column: str, unique: bool) -> None:
    where = sa.text(f"{column} IS NOT NULL")
    op.create_index(name, table, columns, unique=unique, postgresql_where=where, sqlite_where=where)


def _players() -> None:
    op.create_table(
        "players",
        sa.Column("id", Id, primary_key=True),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("standing", sa.Text, nullable=False),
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
    )
    _index_where_set("players_by_username", "players", ["username_key"], "username_key", True)
    _index_where_set("players_by_rating", "players", ["kind", "rating", "id"], "rating", False)
    op.create_table(
        "tokens",
        sa.Column("hash", Id, primary_key=True),
        sa.Column("player_id", Id, sa.ForeignKey("players.id"), nullable=False),
        sa.Column("created_at", sa.BigInteger, nullable=False),
    )
    op.create_index("tokens_by_player", "tokens", ["player_id"])


def _games() -> None:
    op.create_table(
        "games",
        sa.Column("id", Id, primary_key=True),
        sa.Column("seq", sa.Integer, nullable=False),
        sa.Column("to_act", Id),
        sa.Column("due_at", sa.BigInteger),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("ruleset", sa.Text, nullable=False),
        sa.Column("visibility", sa.Text, nullable=False),
        sa.Column("move_seconds", sa.Integer),
        sa.Column("pool", Id),
        sa.Column("request_key", Id),
        sa.Column("setup", sa.Text, nullable=False),
    )
    op.create_index("games_by_age", "games", ["visibility", "id"])
    op.create_index("games_by_status", "games", ["visibility", "status", "id"])
    op.create_index("games_by_ruleset", "games", ["visibility", "ruleset", "id"])
    op.create_index(
        "games_by_status_and_ruleset", "games", ["visibility", "status", "ruleset", "id"]
    )
    _index_where_set("games_by_due_at", "games", ["due_at"], "due_at", False)
    _index_where_set("games_by_pool", "games", ["pool"], "pool", True)
    _index_where_set("games_by_request_key", "games", ["request_key"], "request_key", True)
    if op.get_context().dialect.name == "postgresql":
        # Room on each page lets a move update its game's row without touching any index.
        op.execute("ALTER TABLE games SET (fillfactor = 70)")


def _game_details() -> None:
    op.create_table(
        "changes",
        sa.Column("game_id", Id, primary_key=True),
        sa.Column("seq", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("at", sa.BigInteger, nullable=False),
        sa.Column("decided_by", sa.Text, nullable=False),
        sa.Column("moves_played", sa.Integer),
        sa.Column("seat", sa.Integer),
        sa.Column("move", sa.Text),
        sa.Column("events", sa.Text, nullable=False),
        sa.Column("snapshot", sa.Text, nullable=False),
    )
    op.create_table(
        "seats",
        sa.Column("game_id", Id, sa.ForeignKey("games.id"), primary_key=True),
        sa.Column("player_id", Id, primary_key=True),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("resigned", sa.Boolean, nullable=False),
    )
    op.create_index("seats_by_player", "seats", ["player_id", "game_id"])
    op.create_index("seats_by_player_and_status", "seats", ["player_id", "status", "game_id"])
    op.create_table(
        "chat",
        sa.Column("game_id", Id, sa.ForeignKey("games.id"), primary_key=True),
        sa.Column("seq", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("player_id", Id, nullable=False),
        sa.Column("text", sa.Text, nullable=False),
    )
    op.create_index("chat_by_player", "chat", ["player_id"])


def _time() -> None:
    heartbeat = op.create_table(
        "heartbeat",
        sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("at", sa.BigInteger),
    )
    op.bulk_insert(heartbeat, [{"id": 1}])
    op.create_table(
        "outages",
        sa.Column("ended_at", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("started_at", sa.BigInteger, nullable=False),
    )
