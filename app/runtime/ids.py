"""Ids that sort by age, so that lists need no other key and new rows land together in an index."""

import re
import secrets

from app.runtime import clock

ID = re.compile("[0-9a-f]{24}")


def new_game_id() -> str:
    return f"{clock.microseconds():014x}{secrets.token_hex(5)}"


def new_id() -> str:
    """For a report, or an entry in the admin log. These begin with nanoseconds."""
    return f"{1000 * clock.microseconds():016x}{secrets.token_hex(4)}"
