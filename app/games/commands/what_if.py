"""Moves on trial. The answer must follow from what the caller knows, refusals included."""

from collections.abc import Sequence

import engine
from app.games.commands import play
from app.games.game import Change, Game
from boardroom.wire.events import Entry
from boardroom.wire.problems import Refusal
from engine.events import DefunctChosen


def try_moves(
    game: Game, player: str, number: int, moves: Sequence[engine.Move], invite: str | None = None
) -> tuple[Game, list[Entry]] | None:
    """The game and events that the moves would give. None as soon as one would tell a secret."""
    play.seat_to_move(game, player, number, invite)
    entries: list[Entry] = []
    for made, move in enumerate(moves):
        try:
            change = play.players_move(game, game.changed_at, player, number + made, move)
        except Refusal as refusal:
            raise Refusal(refusal.code, str(refusal), field=f"moves[{made}]") from None
        if _tells_a_secret(change):
            return None
        entries += change.entries()
        game = change.game._replace(
            seats=game.seats, countdown=game.countdown
        )  # The clock runs on.
    return game, entries


def _tells_a_secret(change: Change) -> bool:
    """A turn ends with a draw, and a bonus shows holdings. So does who must dispose next."""
    hidden = change.game.setup.rules.options.holdings == "hidden"
    return (
        change.game.status != "playing"
        or play.starts_a_turn(change.events)
        or DefunctChosen in map(type, change.events)
        or (hidden and isinstance(change.move, engine.Dispose))
    )
