"""The tables, a module for each feature. Times are milliseconds since 1970, and JSON is text."""

from app.db.schema import games, jobs, players, timers
from app.db.schema.base import metadata

__all__ = ["games", "jobs", "metadata", "players", "timers"]
