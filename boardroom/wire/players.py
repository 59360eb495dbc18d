"""Players, accounts and ratings."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal

from pydantic import StrictBool

from boardroom.wire.text import Name, Password
from engine.internal import Keyword

Kind = Literal["human", "bot"]
Scope = Literal["full", "play"]
SignUp = Literal["open", "code", "closed"]

UNCHANGED: Any = ...
"""The value of a field that was left out, where null has a meaning of its own."""


@dataclass(frozen=True, slots=True)
class Site:
    """How to get in to this site, and what it runs."""

    sign_up: SignUp
    """With `code`, signing up needs the operator's code."""
    anonymous_reads: bool
    """Whether games, lists, profiles and the socket work without a token."""
    version: str = field(default="0.1.0", kw_only=True)
    """Of the server. Its changelog says what each version brought."""
    contact: str | None = field(default=None, kw_only=True)
    """How to reach the site's operator, in their own words: an address, a link or a sentence."""
    mail: bool = field(default=False, kw_only=True)
    """Whether the site can send mail. If not, offer no address and no forgotten password."""


@dataclass(frozen=True, slots=True)
class Player:
    """Someone who can take a seat."""

    id: str
    name: str
    """Not unique. It is the player's own text, so escape it wherever it is shown."""
    kind: Kind


@dataclass(frozen=True, slots=True)
class NewPlayer:
    """A request to sign up as a guest."""

    name: Name
    kind: Keyword[Kind] = "human"
    code: str | None = field(default=None, repr=False)
    """Needed where the site's `sign_up` is `code`, and otherwise ignored."""


@dataclass(frozen=True, slots=True)
class SignedUp(Player):
    """A new guest."""

    token: str = field(repr=False)
    """Send it as `Authorization: Bearer TOKEN`. It is shown only this once."""


@dataclass(frozen=True, slots=True)
class Profile(Player):
    """A player's public figures."""

    rating: int | None
    """1000 for a new account; null for guests and house bots."""
    rated_games: int
    games_played: int
    """Public games played to the end."""
    games_won: int
    """Those finished in first place, shared or not."""
    rated_wins: int
    """Rated games finished in first place, shared or not."""


@dataclass(frozen=True, slots=True)
class Sanction:
    """A ban or a mute that is in force."""

    reason: str | None
    """A moderator's own words, so escape them."""
    until: datetime | None
    """Null if it lasts until it is lifted."""


@dataclass(frozen=True, slots=True)
class Me(Profile):
    """The caller."""

    username: str | None
    """Null for a guest, and for an outside identity."""
    scope: Scope
    """That of the token which asked."""
    account: bool
    """True with a username or an outside identity. Only an account can play rated games."""
    moderator: bool
    mute: Sanction | None = field(default=None, kw_only=True)
    email: str | None = field(default=None, kw_only=True)
    """The address that has been confirmed."""
    pending_email: str | None = field(default=None, kw_only=True)
    """An address that will take its place once it is confirmed."""
    turn_mails: bool = field(default=True, kw_only=True)
    """Whether turns, invitations and tournaments' rounds are mailed."""


@dataclass(frozen=True, slots=True)
class MeUpdate:
    """Changes to the caller. A guest becomes an account by giving a username and a password."""

    name: Name | None = None
    username: Name | None = None
    """Unique, whatever its case or Unicode form."""
    password: Password | None = field(default=None, repr=False)
    """Changing it ends every token but the caller's."""
    current_password: str | None = field(default=None, repr=False)
    """Needed to change the username, password or address of an account that has a password."""
    email: str | None = field(default_factory=lambda: UNCHANGED, repr=False)
    """For an account with a password. It is sent a link, and is used once that is confirmed. Null
    or blank removes the address."""
    turn_mails: StrictBool | None = None


@dataclass(frozen=True, slots=True)
class MailedCode:
    """The code from a link in a mail."""

    code: str = field(repr=False)


@dataclass(frozen=True, slots=True)
class ResetRequest:
    """The address of an account whose password is forgotten."""

    email: str = field(repr=False)


@dataclass(frozen=True, slots=True)
class Accepted:
    """A request that will be dealt with later."""

    detail: str
    """What will happen, for people. It is the same whatever was asked."""


@dataclass(frozen=True, slots=True)
class ResetConfirmation:
    """A new password, with the code that was mailed for it."""

    code: str = field(repr=False)
    password: Password = field(repr=False)


@dataclass(frozen=True, slots=True)
class RecoveredAccount:
    """An account that has a new password, and no token. Log in for one."""

    username: str


@dataclass(frozen=True, slots=True)
class LogIn:
    """An account's username and password."""

    username: Name
    password: str = field(repr=False)
    scope: Keyword[Scope] = "full"
    """A `play` token cannot change the username, password or address, export or delete the account,
    end other tokens, or moderate."""


@dataclass(frozen=True, slots=True)
class Token:
    """A new token. The account's other tokens go on working."""

    token: str = field(repr=False)


@dataclass(frozen=True, slots=True)
class TokenUpdate:
    """A token can be narrowed, and never widened."""

    scope: Keyword[Literal["play"]]


@dataclass(frozen=True, slots=True)
class TokenInfo:
    """A token, without its text."""

    id: str
    scope: Scope
    created_at: datetime
    current: bool
    """Whether it is the one that asked."""
    device: str | None = field(default=None, kw_only=True)
    """Such as `Firefox on Linux`, from the `User-Agent` of the request that got it."""
    used_at: datetime | None = field(default=None, kw_only=True)
    """When it was last used, to within five minutes."""


@dataclass(frozen=True, slots=True)
class TokenList:
    """All the caller's tokens, newest first."""

    items: tuple[TokenInfo, ...]


@dataclass(frozen=True, slots=True)
class Blocks:
    """The players whom the caller has blocked, latest first."""

    items: tuple[Player, ...]


@dataclass(frozen=True, slots=True)
class Leaderboard:
    """Accounts of one kind that have finished a rated game, best first."""

    items: tuple[Profile, ...]
    next_cursor: str | None


@dataclass(frozen=True, slots=True)
class HouseBot:
    """A bot that the server plays itself."""

    name: str
    description: str


@dataclass(frozen=True, slots=True)
class HouseBots:
    """The house bots, weakest first."""

    items: tuple[HouseBot, ...]
