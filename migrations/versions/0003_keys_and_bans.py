"""Whose key each token and webhook came from, bans that outlive a deletion, and username keys that
do not depend on the version of Python."""

import sqlalchemy as sa
from alembic import op

from boardroom.wire.text import skeleton

revision = "0003"
down_revision = "0002"

Id = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    _add_keys_to_tokens()
    _add_keys_to_webhooks()
    op.add_column("webhooks", sa.Column("failing_since", sa.BigInteger))
    op.add_column("webhooks", sa.Column("paused_until", sa.BigInteger))
    _remake_username_keys()
    op.create_table(
        "kept_bans",
        sa.Column("hash", Id, primary_key=True),
        sa.Column("player_id", Id, nullable=False),
    )
    op.create_index("kept_bans_by_player", "kept_bans", ["player_id"])
    op.create_index("match_requests_by_game", "match_requests", ["game_id"])
    op.create_index("no_shows_by_game", "no_shows", ["game_id"])


def _add_keys_to_tokens() -> None:
    """An identity's tokens all came from keys, but nothing says from which."""
    op.add_column("tokens", sa.Column("key_name", Id))
    op.execute(
        "UPDATE tokens SET key_name = ''"
        " WHERE player_id IN (SELECT id FROM players WHERE subject IS NOT NULL)"
    )
    known = sa.text("key_name IS NOT NULL")
    op.create_index(
        "tokens_by_key", "tokens", ["key_name"], postgresql_where=known, sqlite_where=known
    )


def _add_keys_to_webhooks() -> None:
    """The admin log names each webhook's key. A later key of the same name is not that one."""
    op.add_column("webhooks", sa.Column("key_name", Id))
    op.add_column("webhooks", sa.Column("disabled", sa.Text))
    op.execute(
        "UPDATE webhooks SET key_name = ("
        " SELECT min(service_keys.name) FROM admin_log, service_keys"
        " WHERE admin_log.act = 'create_webhook' AND admin_log.target = webhooks.id"
        " AND admin_log.actor = service_keys.name AND service_keys.created_at <= admin_log.at)"
    )


def _remake_username_keys() -> None:
    """A key that Python 3.12 or later made may differ. One that another account has is left."""
    connection = op.get_bind()
    accounts = sa.text("SELECT id, username, username_key FROM players WHERE username IS NOT NULL")
    remake = sa.text(
        "UPDATE players SET username_key = :key"
        " WHERE id = :id AND NOT EXISTS (SELECT 1 FROM players WHERE username_key = :key)"
    )
    for id, username, old in connection.execute(accounts).all():
        if not username.isascii() and (key := skeleton(username)) != old:
            connection.execute(remake, {"id": id, "key": key})
