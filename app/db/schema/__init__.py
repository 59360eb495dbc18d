"""The tables, a module for each feature. Times are milliseconds since 1970, and JSON is text.

A row with an `expires_at` is deleted after that time, by `app.db.expiry`.
"""

from app.db.schema import (
    analyses,
    games,
    jobs,
    moderation,
    players,
    presence,
    timers,
    tournaments,
    webhooks,
)
from app.db.schema.base import metadata

REVISION = "0008"
"""The last migration, which gives these tables."""

__all__ = [
    "REVISION",
    "analyses",
    "games",
    "jobs",
    "metadata",
    "moderation",
    "players",
    "presence",
    "timers",
    "tournaments",
    "webhooks",
]
