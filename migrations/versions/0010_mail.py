"""E-mail addresses, the codes that are mailed to them, and counts of recent mail."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"

Id = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
Time = sa.BigInteger


def upgrade() -> None:
    op.add_column("players", sa.Column("email", sa.Text))
    op.add_column("players", sa.Column("email_key", Id))
    op.add_column("players", sa.Column("pending_email", sa.Text))
    op.add_column(
        "players", sa.Column("turn_mails", sa.Boolean, nullable=False, server_default=sa.true())
    )
    known = sa.text("email_key IS NOT NULL")
    op.create_index(
        "players_by_email", "players", ["email_key"], postgresql_where=known, sqlite_where=known
    )

    op.create_table(
        "mail_codes",
        sa.Column("hash", Id, primary_key=True),
        sa.Column("player_id", Id, nullable=False),
        sa.Column("purpose", sa.Text, nullable=False),
        sa.Column("expires_at", Time, nullable=False),
    )
    op.create_index("mail_codes_by_player", "mail_codes", ["player_id"])
    op.create_index("mail_codes_by_expiry", "mail_codes", ["expires_at"])

    op.create_table(
        "mail_counts",
        sa.Column("about", Id, primary_key=True),
        sa.Column("job", Id, primary_key=True),
        sa.Column("at", Time, nullable=False),
        sa.Column("expires_at", Time, nullable=False),
    )
    op.create_index("mail_counts_by_expiry", "mail_counts", ["expires_at"])
