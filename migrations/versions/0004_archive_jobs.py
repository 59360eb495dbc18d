"""A job to archive each game that ended before there were archives."""

from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.execute("DELETE FROM jobs WHERE kind = 'find_unarchived'")
    op.execute(
        "INSERT INTO jobs (kind, key, due_at, tries) SELECT 'archive', id, 0, 0 FROM games"
        " WHERE status IN ('finished', 'aborted')"
        " AND NOT EXISTS (SELECT 1 FROM archives WHERE game_id = id)"
        " AND NOT EXISTS (SELECT 1 FROM jobs WHERE kind = 'archive' AND key = id)"
    )
