"""How much mail one recipient can be made to get. These hold even with rate limits off.

Where others decide how many mails there are, each of them gets only a share. So no one sender can
use up a recipient's limit, and keep other people's mail from them.
"""

from typing import NamedTuple

from app.mail.timing import Call
from app.players.addresses import mailbox_key
from app.players.store.mail import AccountMail
from app.runtime.clock import DAY, HOUR, Millis


class Limit(NamedTuple):
    """So many mails `about` one thing may have gone `since` then. They are remembered for a day."""

    about: str
    most: int
    since: Millis


def on_confirmations(mail: AccountMail, now: Millis) -> tuple[Limit, ...]:
    """Anyone can type a stranger's address."""
    mailbox = f"confirm:{mailbox_key(mail.to)}"
    return Limit(mailbox, 5, now - DAY), Limit(f"{mailbox}:{mail.player}", 3, now - DAY)


def on_resets(address_key: str, now: Millis) -> Limit:
    """A link lasts as long, so whoever uses these up leaves the owner with one that works."""
    return Limit(f"reset:{address_key}", 5, now - HOUR)


def on_notices(mail: AccountMail, now: Millis) -> Limit:
    return Limit(f"{mail.type}:{mail.player}:{mailbox_key(mail.to)}", 5, now - DAY)


def on_calls(call: Call, host: str | None, now: Millis) -> tuple[Limit, ...]:
    """One turn may be announced twice, as when an order makes a move in the middle of it. A mail
    that has gone since an announcement answers that one too."""
    theirs = f"{call.type}:{call.player}"
    match call.type:
        case "invitation.created":
            return Limit(theirs, 20, now - DAY), Limit(f"{theirs}:{host}", 5, now - DAY)
        case "round.seated":
            return (Limit(theirs, 50, now - DAY),)
    return (Limit(f"{theirs}:{call.game}", 1, call.at),)
