"""What several routes about games take and give."""

from typing import Annotated

from fastapi import Header, Query

from app.games import examples
from app.http.routing import Answer
from boardroom.wire.games import Game

GAME = Answer(Game, examples.game)

SEATED = ("game_not_found", "not_a_player")
INVITING = ("player_not_found", "account_required", "blocked", "too_many_invitations")

Invite = Annotated[
    str | None,
    Query(description="A private game's `invite` or `watch_invite`, for someone without a seat."),
]

IdempotencyKey = Annotated[
    str | None,
    Header(
        alias="Idempotency-Key",
        max_length=200,
        description="Any text. If a player repeats it with the same body, nothing new is made.",
    ),
]
