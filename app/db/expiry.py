"""Deleting the rows whose `expires_at` has passed, in whichever tables have that column."""

import sqlalchemy as sa

from app.db.database import Database
from app.db.schema import metadata
from app.db.schema.moderation import reports
from app.runtime.clock import Millis

SWEEP_SECONDS = 60
_AT_A_TIME = 1000


async def delete_expired(database: Database, now: Millis) -> None:
    for table in metadata.sorted_tables:
        if "expires_at" in table.c:
            key = table.primary_key.columns
            expired = sa.select(*key).where(table.c.expires_at < now).limit(_AT_A_TIME)
            found = expired.with_for_update(skip_locked=True).cte("found")
            delete = table.delete().where(sa.tuple_(*key).in_(sa.select(found))).returning(*key)
            while (deleted := len(await database.write(delete, "jobs"))) == _AT_A_TIME:
                pass
            if deleted and table is reports:  # They hold copies of chat.
                await database.wipe_erased()
