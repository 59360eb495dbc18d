"""The ids of reports and of the log's entries, which sort by age."""

import re
import secrets
import time

ID = re.compile("[0-9a-f]{24}")


def new_id() -> str:
    return f"{time.time_ns():016x}{secrets.token_hex(4)}"
