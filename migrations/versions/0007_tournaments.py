"""Tournaments, and the tournament that a game belongs to."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"

Id = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
Time = sa.BigInteger


def upgrade() -> None:
    op.add_column("games", sa.Column("tournament_id", Id))
    _index_where_set("games_by_tournament", "games", ["tournament_id", "id"])

    op.create_table(
        "tournaments",
        sa.Column("id", Id, primary_key=True),
        sa.Column("organiser", Id, nullable=False),
        sa.Column("visibility", sa.Text, nullable=False),
        sa.Column("setup", sa.Text, nullable=False),
        sa.Column("request_key", Id),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("description", sa.Text),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("cancel_reason", sa.Text),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("changed_at", Time, nullable=False),
        sa.Column("starts_at", Time),
        sa.Column("break_seconds", sa.Integer),
        sa.Column("called", sa.Integer, nullable=False),
        sa.Column("called_at", Time),
        sa.Column("round", sa.Integer, nullable=False),
        sa.Column("break_since", Time),
    )
    op.create_index("tournaments_by_age", "tournaments", ["visibility", "id"])
    op.create_index("tournaments_by_status", "tournaments", ["visibility", "status", "id"])
    op.create_index("tournaments_by_organiser", "tournaments", ["organiser", "id"])
    _index_where_set("tournaments_by_request_key", "tournaments", ["request_key"], unique=True)

    op.create_table(
        "entrants",
        _tournament(),
        sa.Column("player_id", Id, primary_key=True),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("entered_at", Time, nullable=False),
        sa.Column("called", sa.Integer, nullable=False),
    )
    op.create_index("entrants_by_player", "entrants", ["player_id", "tournament_id"])

    op.create_table(
        "round_seats",
        _tournament(),
        sa.Column("round", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("player_id", Id, primary_key=True),
        sa.Column("position", sa.Integer, nullable=False),
        sa.Column("game_id", Id),
        sa.Column("no_show", sa.Boolean, nullable=False),
        sa.Column("is_over", sa.Boolean, nullable=False),
        sa.Column("rank", sa.Integer),
        sa.Column("cash", sa.Integer),
        sa.Column("resigned", sa.Boolean),
    )
    op.create_index("round_seats_by_game", "round_seats", ["game_id"])

    op.create_table(
        "adjustments",
        _tournament(),
        sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("player_id", Id, nullable=False),
        sa.Column("points", sa.Integer, nullable=False),
        sa.Column("reason", sa.Text),
        sa.Column("at", Time, nullable=False),
        sa.Column("request_key", Id),
        sa.Column("request_digest", sa.Text),
    )


def _tournament() -> sa.Column[str]:
    return sa.Column("tournament_id", Id, sa.ForeignKey("tournaments.id"), primary_key=True)


def _index_where_set(name: str, table: str, columns: list[str], *, unique: bool = False) -> None:
    only = sa.text(f"{columns[0]} IS NOT NULL")
    op.create_index(name, table, columns, unique=unique, postgresql_where=only, sqlite_where=only)
