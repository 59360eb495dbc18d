"""What is kept about the mail that has been sent. Mail that has yet to go is in `jobs`."""

import sqlalchemy as sa

from app.db.schema.base import Id, metadata

# The codes in links. Each is deleted when its player's address changes, so it needs no address.
mail_codes = sa.Table(
    "mail_codes",
    metadata,
    sa.Column("hash", Id, primary_key=True),
    sa.Column("player_id", Id, nullable=False),
    sa.Column("purpose", sa.Text, nullable=False),
    sa.Column("expires_at", sa.BigInteger, nullable=False),
    sa.Index("mail_codes_by_player", "player_id"),
    sa.Index("mail_codes_by_expiry", "expires_at"),
)

# The last day's mails, so that a limit on them holds across replicas.
mail_counts = sa.Table(
    "mail_counts",
    metadata,
    sa.Column("about", Id, primary_key=True),  # what is limited; it holds no address
    sa.Column("job", Id, primary_key=True),
    sa.Column("at", sa.BigInteger, nullable=False),
    sa.Column("expires_at", sa.BigInteger, nullable=False),
    sa.Index("mail_counts_by_expiry", "expires_at"),
)
