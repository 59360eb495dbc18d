"""Bans and mutes: what a row of `players` says of them, and how its player is told."""

from app.db.database import Row
from app.runtime import clock
from app.runtime.clock import Millis
from boardroom.wire.players import Sanction
from boardroom.wire.problems import Refusal


def ban_of(row: Row) -> Sanction | None:
    """A ban that has run out counts until `PlayerStore.lift_ended_bans` is called."""
    return _sanction(row.ban_reason, row.banned_until) if row.standing == "banned" else None


def mute_of(row: Row) -> Sanction | None:
    in_force = row.muted and (row.muted_until is None or clock.now() < row.muted_until)
    return _sanction(row.mute_reason, row.muted_until) if in_force else None


def check_not_banned(row: Row, contact: str | None) -> None:
    if ban := ban_of(row):
        ask = f" Its contact: {contact}." if contact else ""
        raise _refusal("banned", "you are banned from this site", ban, ask)


def check_not_muted(row: Row) -> None:
    if mute := mute_of(row):
        raise _refusal(
            "muted",
            "you may not chat, label a game, write in a tournament or change your name",
            mute,
        )


def end_after(seconds: int | None) -> Millis | None:
    return clock.now() + clock.millis(seconds) if seconds else None


def _sanction(reason: str | None, until: Millis | None) -> Sanction:
    return Sanction(reason, clock.as_datetime(until) if until else None)


def _refusal(code: str, what: str, sanction: Sanction, more: str = "") -> Refusal:
    reason, until = sanction.reason, sanction.until
    end = f" until {until:%Y-%m-%d %H:%M:%S} UTC" if until else ""
    why = f" The reason: {reason}" if reason else ""
    return Refusal(code, f"{what}{end}.{more}{why}", reason=reason, until=until)
