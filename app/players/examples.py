"""Players for the examples in the API's docs."""

from datetime import UTC, datetime

from boardroom.wire.players import (
    Blocks,
    Leaderboard,
    Me,
    Player,
    Profile,
    SignedUp,
    Site,
    Token,
    TokenInfo,
    TokenList,
)

ADA = Player("5ad0c3b1e2f4a697", "ada", "human")
BOT = Player("b07a11ce5d2e9f40", "my-bot", "bot")
TOKEN = "br_EXAMPLE"
MOMENT = datetime(2026, 1, 2, 18, 30, tzinfo=UTC)
LOG_IN = {"username": "ada", "password": "correct horse battery"}

_FIGURES = (ADA.id, ADA.name, ADA.kind, 1240, 12, 31, 9, 4)


def site() -> Site:
    return Site("code", anonymous_reads=False, version="1.2.3", contact="club@example.com")


def signed_up() -> SignedUp:
    return SignedUp(ADA.id, ADA.name, ADA.kind, TOKEN)


def profile() -> Profile:
    return Profile(*_FIGURES)


def me() -> Me:
    return Me(*_FIGURES, "ada", "full", account=True, moderator=False)


def token() -> Token:
    return Token(TOKEN)


def token_list() -> TokenList:
    return TokenList((TokenInfo("70cd52a9e1b3f846", "play", MOMENT, current=True),))


def blocks() -> Blocks:
    return Blocks((BOT,))


def leaderboard() -> Leaderboard:
    return Leaderboard((profile(),), None)
