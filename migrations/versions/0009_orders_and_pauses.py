"""Standing orders. Stored games also gain pauses, returns to a seat, and the daily pace."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.add_column("games", sa.Column("orders", sa.Text))
    op.add_column(
        "games", sa.Column("orders_version", sa.Integer, nullable=False, server_default="0")
    )
