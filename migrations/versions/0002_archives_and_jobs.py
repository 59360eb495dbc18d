"""Archives, durable jobs and guests' visits. It only adds tables, and rewrites no game."""

import time

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

Id = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.create_table(
        "jobs",
        sa.Column("kind", Id, primary_key=True),
        sa.Column("key", Id, primary_key=True),
        sa.Column("due_at", sa.BigInteger, nullable=False),
        sa.Column("tries", sa.Integer, nullable=False),
    )
    op.create_index("jobs_by_due_at", "jobs", ["due_at"])
    visits = op.create_table(
        "visits",
        sa.Column("player_id", Id, primary_key=True),
        sa.Column("at", sa.BigInteger, nullable=False),
    )
    op.bulk_insert(visits, [{"player_id": "", "at": int(time.time() * 1000)}])
    # Last, since its foreign key keeps moves waiting until the migration commits.
    op.create_table(
        "archives",
        sa.Column("game_id", Id, sa.ForeignKey("games.id"), primary_key=True),
        sa.Column("data", sa.LargeBinary, nullable=False),
    )
