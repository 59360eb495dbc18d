"""Archives, jobs, invitations, rating history, presence, moderation, webhooks and analyses.

It rewrites no game.
"""

import json
import time
from collections import Counter
from collections.abc import Iterator
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

Id = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
Time = sa.BigInteger


def upgrade() -> None:
    wins, held = _rated_wins(), list(_held_seats())
    _add_to_players(wins)
    _add_to_games(held)
    _add_jobs()
    _add_presence()
    _add_moderation()


def _rated_wins() -> Counter[str]:
    wins = Counter[str]()
    for _, _, snapshot in _latest("status = 'finished' AND setup LIKE '%\"rated\"_true%'"):
        seats, (_, standings) = snapshot[1], snapshot[3][9]
        wins.update(seats[seat][0] for seat, _, rank, *_ in standings if rank == 1)
    return wins


def _held_seats() -> Iterator[dict[str, object]]:
    for game_id, seq, snapshot in _latest("status = 'waiting'"):
        for player, held, *_ in snapshot[1]:
            if held:
                yield {"game_id": game_id, "player_id": player, "seq": seq}


def _latest(where: str) -> Iterator[tuple[str, int, Any]]:
    """The id, `seq` and last snapshot of some games, a page at a time."""
    page = sa.text(
        "SELECT id, seq, (SELECT snapshot FROM changes WHERE game_id = id AND seq = games.seq)"
        f" FROM games WHERE {where} AND id > :after ORDER BY id LIMIT 1000"
    )
    after = ""
    while rows := op.get_bind().execute(page, {"after": after}).all():
        after = rows[-1].id
        for game_id, seq, text in rows:
            try:
                snapshot = json.loads(text)
            except (TypeError, ValueError):  # It is damaged. The server names it when it is read.
                continue
            yield game_id, seq, snapshot


def _add_to_players(wins: Counter[str]) -> None:
    op.add_column("players", _needed("rated_wins", sa.Integer, server_default="0"))
    op.add_column("players", sa.Column("subject", Id))
    op.add_column("players", _needed("moderator", sa.Boolean, server_default=sa.false()))
    _partial_index("players_by_subject", "players", "subject", "subject IS NOT NULL", unique=True)
    if wins:
        credit = sa.text("UPDATE players SET rated_wins = :wins WHERE id = :id")
        op.get_bind().execute(credit, [{"id": id, "wins": n} for id, n in wins.items()])
    op.add_column("tokens", _needed("scope", sa.Text, server_default="full"))

    visits = op.create_table("visits", _key("player_id"), _needed("at", Time))
    op.bulk_insert(visits, [{"player_id": "", "at": int(time.time() * 1000)}])
    op.create_table("blocks", _key("player_id"), _key("blocked_id"), _needed("at", Time))
    op.create_index("blocks_by_blocked", "blocks", ["blocked_id"])
    op.create_table(
        "rating_changes",
        _key("player_id"),
        _key("number", sa.Integer),
        sa.Column("game_id", Id),
        _needed("at", Time),
        _needed("before", sa.Integer),
        _needed("after", sa.Integer),
    )
    op.create_index("rating_changes_by_game", "rating_changes", ["game_id"])
    op.create_table("service_keys", _key("name"), _needed("hash", Id), _needed("created_at", Time))
    op.create_index("service_keys_by_hash", "service_keys", ["hash"], unique=True)


def _add_to_games(held: list[dict[str, object]]) -> None:
    op.create_table(
        "archives",
        sa.Column("game_id", Id, sa.ForeignKey("games.id"), primary_key=True),
        _needed("data", sa.LargeBinary),
    )
    op.add_column("seats", _needed("seated", sa.Boolean, server_default=sa.true()))
    invitations = op.create_table(
        "invitations",
        _key("game_id"),
        _key("player_id"),
        _needed("seq", sa.Integer),
        sa.Column("sender", Id),
    )
    op.create_index("invitations_by_player", "invitations", ["player_id", "game_id"])
    op.create_index("invitations_by_sender", "invitations", ["sender", "player_id"])
    op.bulk_insert(invitations, held)
    op.create_table(
        "match_requests",
        _key("key"),
        _needed("digest", sa.Text),
        _needed("game_id", Id),
        _needed("expires_at", Time),
    )
    op.create_index("match_requests_by_expiry", "match_requests", ["expires_at"])
    op.create_table(
        "no_shows",
        _key("player_id"),
        _key("game_id"),
        _needed("at", Time),
        _needed("expires_at", Time),
    )


def _add_jobs() -> None:
    op.create_table(
        "jobs",
        _key("kind"),
        _key("key"),
        _needed("due_at", Time),
        _needed("tries", sa.Integer),
        sa.Column("data", sa.Text),
    )
    op.create_index("jobs_by_due_at", "jobs", ["due_at"])
    op.create_index("jobs_by_kind", "jobs", ["kind", "due_at"])
    op.create_table("subscriptions", _key("topic"), _key("kind"), _needed("delay", Time))
    op.create_table(
        "webhooks",
        _key("id"),
        _needed("url", sa.Text),
        _needed("secret", sa.Text),
        _needed("events", sa.Text),
        _needed("turn_delay", Time),
        _needed("created_at", Time),
    )
    op.create_table(
        "deliveries",
        _key("webhook_id"),
        _key("at", Time),
        _key("id"),
        _needed("type", sa.Text),
        _needed("attempt", sa.Integer),
        _needed("outcome", sa.Text),
        sa.Column("status", sa.Integer),
        sa.Column("error", sa.Text),
    )
    op.create_table(
        "analyses",
        _key("game_id"),
        _needed("asked_by", Id),
        _needed("asked_at", Time),
        _needed("status", sa.Text),
        _needed("moves", sa.Text),
    )
    op.create_index("analyses_by_asker", "analyses", ["asked_by", "asked_at"])


def _add_presence() -> None:
    op.create_table(
        "presence",
        _key("player_id"),
        _key("replica"),
        _needed("connected", sa.Boolean),
        _needed("accepting", sa.Boolean),
        _needed("asked_at", Time),
        _needed("closed_at", Time),
        sa.Column("expires_at", Time),
    )
    op.create_table("replicas", _key("id"), _needed("seen_at", Time))
    _partial_index("presence_accepting", "presence", "player_id", "accepting")


def _add_moderation() -> None:
    op.create_table(
        "reports",
        _key("id"),
        _needed("reporter", Id),
        _needed("player_id", Id),
        sa.Column("game", Id),
        _needed("reason", sa.Text),
        _needed("name", sa.Text),
        _needed("lines", sa.Text),
        _needed("created_at", Time),
        sa.Column("closed_at", Time),
        _needed("expires_at", Time),
    )
    op.create_index("reports_by_reporter", "reports", ["reporter", "id"])
    op.create_index("reports_by_expiry", "reports", ["expires_at"])
    op.create_table(
        "admin_log",
        _key("id"),
        _needed("at", Time),
        _needed("role", sa.Text),
        sa.Column("actor", sa.Text),
        _needed("act", sa.Text),
        sa.Column("target", sa.Text),
    )


def _key(name: str, kind: Any = Id) -> sa.Column[Any]:
    return sa.Column(name, kind, primary_key=True, autoincrement=False)


def _needed(name: str, kind: Any, **more: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False, **more)


def _partial_index(name: str, table: str, column: str, where: str, unique: bool = False) -> None:
    only = sa.text(where)
    op.create_index(name, table, [column], unique=unique, postgresql_where=only, sqlite_where=only)
