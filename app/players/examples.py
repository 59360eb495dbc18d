"""Players for the examples in the API's docs."""

from boardroom.wire.players import Leaderboard, Me, Player, Profile, SignedUp, Token

ADA = Player("5ad0c3b1e2f4a697", "ada", "human")
BOT = Player("b07a11ce5d2e9f40", "my-bot", "bot")
TOKEN = "br_EXAMPLE"
LOG_IN = {"username": "ada", "password": "correct horse battery"}

_FIGURES = (ADA.id, ADA.name, ADA.kind, 1240, 12, 31, 9)


def signed_up() -> SignedUp:
    return SignedUp(ADA.id, ADA.name, ADA.kind, TOKEN)


def profile() -> Profile:
    return Profile(*_FIGURES)


def me() -> Me:
    return Me(*_FIGURES, "ada")


def token() -> Token:
    return Token(TOKEN)


def leaderboard() -> Leaderboard:
    return Leaderboard((profile(),), None)
