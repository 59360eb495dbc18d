"""The tables, a module for each feature. Times are milliseconds since 1970, and JSON is text.

A row with an `expires_at` is deleted after that time, by `app.db.expiry`.
"""

from app.db.schema import (
    analyses,
    games,
    jobs,
    mail,
    moderation,
    players,
    presence,
    timers,
    tournaments,
    webhooks,
)
from app.db.schema.base import metadata

REVISION = "0010"
"""The last migration, which gives these tables."""

__all__ = [
    "REVISION",
    "analyses",
    "games",
    "jobs",
    "mail",
    "metadata",
    "moderation",
    "players",
    "presence",
    "timers",
    "tournaments",
    "webhooks",
]
