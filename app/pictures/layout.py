"""Where each part of a game goes in its picture."""

from app.pictures import board, prices
from app.pictures.colours import INK, PAGE, SOFT_INK
from app.pictures.seats import seats
from app.pictures.shapes import Box, Drawing, Text
from boardroom.wire.games import Game
from boardroom.wire.rulesets import describe
from engine import RULESETS

_MARGIN, _GAP, _HEADING = 16, 12, 60
_BOARD_TOP = _HEADING + prices.HEIGHT + _GAP
_SEATS_LEFT = _MARGIN + board.WIDTH + _GAP

WIDTH, HEIGHT = 1200, _BOARD_TOP + board.HEIGHT + _MARGIN


def lay_out(game: Game) -> Drawing:
    """It shows any cash and shares that it is given, so `game` must be a spectator's."""
    ruleset, progress = describe(RULESETS[game.ruleset]), _progress(game)
    shapes = (
        Box(0, 0, WIDTH, HEIGHT, PAGE),
        Text(_MARGIN, 41, ruleset.name, 30, INK, bold=True),
        Text(WIDTH - _MARGIN, 41, progress, 24, SOFT_INK, "end"),
        *prices.prices(_MARGIN, _HEADING, WIDTH - 2 * _MARGIN, ruleset, game.state),
        *board.board(_MARGIN, _BOARD_TOP, ruleset, game.state),
        *seats(_SEATS_LEFT, _BOARD_TOP, WIDTH - _MARGIN - _SEATS_LEFT, ruleset, game),
    )
    return Drawing(WIDTH, HEIGHT, f"{ruleset.name}: {progress}", shapes)


def _progress(game: Game) -> str:
    state = game.state
    if game.status == "aborted":
        return "Called off"
    if state is None:
        return "Waiting for players"
    if state.result:
        return "Game over"
    parts = [
        f"Move {state.move_number}",
        f"{state.tiles_left} tile{'s' * (state.tiles_left != 1)} left",
    ]
    if merger := state.merger:
        if merger.survivor and merger.defunct:
            parts.insert(
                0, f"{merger.survivor.capitalize()} takes over {merger.defunct.capitalize()}"
            )
        else:
            parts.insert(0, "Merger")
    return " · ".join(parts)
