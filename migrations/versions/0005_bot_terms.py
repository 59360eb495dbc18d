"""The terms on which a bot takes invitations. Stored seats gain two keys along with them."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("presence", sa.Column("terms", sa.Text))
