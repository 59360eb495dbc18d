"""Players, accounts and ratings."""

from dataclasses import dataclass, field
from typing import Literal

from boardroom.wire.text import Name, Password
from engine.internal import Keyword

Kind = Literal["human", "bot"]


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
    rated_wins: int = field(default=0, kw_only=True)
    """Rated games finished in first place, shared or not."""


@dataclass(frozen=True, slots=True)
class Me(Profile):
    """The caller."""

    username: str | None
    """Null for a guest."""


@dataclass(frozen=True, slots=True)
class MeUpdate:
    """Changes to the caller. A guest becomes an account by giving a username and a password."""

    name: Name | None = None
    username: Name | None = None
    """Unique, whatever its case or Unicode form."""
    password: Password | None = field(default=None, repr=False)
    """Changing it ends every token but the caller's."""


@dataclass(frozen=True, slots=True)
class LogIn:
    """An account's username and password."""

    username: Name
    password: str = field(repr=False)


@dataclass(frozen=True, slots=True)
class Token:
    """A new token. The account's other tokens go on working."""

    token: str = field(repr=False)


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
