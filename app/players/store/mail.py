"""What a change to a player means for their mail. It is all done in that change's transaction."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from app.db.database import Database, Row
from app.db.schema.jobs import jobs
from app.db.schema.mail import mail_codes
from app.jobs.store import Job, add_jobs, addressed_to, subscribe, unsubscribe
from app.runtime.clock import Millis, now
from engine import to_json

ACCOUNT_MAIL = "account_mail"
"""The kind of job that sends an `AccountMail`. Its key begins with the id of any player."""
GAME_MAIL = "game_mail"
"""The kind of job that a notification becomes, if its addressee takes mail about games."""

Purpose: TypeAlias = Literal["confirm", "reset", "unsubscribe"]


@dataclass(frozen=True, slots=True)
class AccountMail:
    type: Literal["confirm", "reset", "password_changed", "address_changed", "address_removed"]
    at: Millis
    to: str
    """The address or, for a reset, its `address_key`."""
    player: str | None = None

    def as_job(self) -> Job:
        key = f"{self.player or ''}:{secrets.token_hex(8)}"
        return Job(ACCOUNT_MAIL, key, self.at, to_json(self).decode())


def live_code(code_hash: str, purpose: Purpose) -> sa.Select[str]:
    """Selects the id of the code's player."""
    it = mail_codes.c.hash == code_hash, mail_codes.c.purpose == purpose
    return sa.select(mail_codes.c.player_id).where(*it, mail_codes.c.expires_at > now())


async def follow_change(
    database: Database, connection: AsyncConnection, old: Row, new: Row, values: Mapping[str, Any]
) -> None:
    """`values` made the `old` player into the `new`."""
    if outdated := _outdated_codes(old, new):
        theirs = mail_codes.c.player_id == new.id, mail_codes.c.purpose.in_(outdated)
        await connection.execute(mail_codes.delete().where(*theirs))
    if _takes_game_mail(new) and not _takes_game_mail(old):
        await subscribe(connection, GAME_MAIL, {addressed_to(new.id): 0})
    elif _takes_game_mail(old) and not _takes_game_mail(new):
        await unsubscribe(connection, GAME_MAIL, addressed_to(new.id))
    if new.standing == "deleted":
        unsent = jobs.c.kind == ACCOUNT_MAIL, jobs.c.key.startswith(f"{new.id}:")
        await connection.execute(jobs.delete().where(*unsent))
    else:
        await add_jobs(database, connection, [each.as_job() for each in _mails(old, new, values)])


def _takes_game_mail(player: Row) -> bool:
    return bool(player.email and player.turn_mails)


def _outdated_codes(old: Row, new: Row) -> list[Purpose]:
    has_moved = old.email != new.email
    outdated: dict[Purpose, bool] = {
        "confirm": old.pending_email != new.pending_email,
        "reset": has_moved or old.password_hash != new.password_hash,
        "unsubscribe": has_moved,
    }
    return [purpose for purpose, is_outdated in outdated.items() if is_outdated]


def _mails(old: Row, new: Row, values: Mapping[str, Any]) -> list[AccountMail]:
    mails, at = [], now()
    if values.get("pending_email"):  # Giving the same address again asks for another link.
        mails.append(AccountMail("confirm", at, new.pending_email, new.id))
    if old.email and old.password_hash != new.password_hash:
        mails.append(AccountMail("password_changed", at, old.email, new.id))
    if old.email and not new.email:
        mails.append(AccountMail("address_removed", at, old.email, new.id))
    elif old.email and old.email_key != new.email_key:
        mails.append(AccountMail("address_changed", at, old.email, new.id))
    return mails
