"""Moves on trial. The answer must follow from what the caller knows, refusals included."""

from collections.abc import Sequence

import engine
from app.games.commands import play
from app.games.game import Change, Game, Stamped
from boardroom.wire.problems import Refusal
from engine.events import DefunctChosen


def try_moves(
    game: Game, player: str, number: int, moves: Sequence[engine.Move], invite: str | None = None
) -> tuple[Game, list[Stamped]] | None:
    """The game and events that the moves would give. None as soon as one would tell a secret."""
    play.seat_to_move(game, player, number, invite)
    changes: list[Stamped] = []
    for made, move in enumerate(moves):
        try:
            change = play.players_move(game, game.changed_at, player, number + made, move)
        except Refusal as refusal:
            raise Refusal(refusal.code, str(refusal), field=f"moves[{made}]") from None
        if _tells_a_secret(change):
            return None
        changes.append(change.stamped())
        game = change.game._replace(
            seats=game.seats, countdown=game.countdown
        )  # The clock runs on.
    return game, changes


def _tells_a_secret(change: Change) -> bool:
    """A turn ends with a draw, and a defunct chain's bonuses show who holds it, and what the
    bank draws for them.

    After a merger, a seat that can afford nothing skips buying. So where cash is hidden, the last
    disposal on another's turn counts as ending that turn.
    """
    state = change.game.state
    assert state is not None
    hands_back = state.merger is None and state.turn != change.mover
    return (
        change.game.status != "playing"
        or play.starts_a_turn(change.events)
        or DefunctChosen in map(type, change.events)
        or (hands_back and state.rules.options.holdings == "hidden")
    )
