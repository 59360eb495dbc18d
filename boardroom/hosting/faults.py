"""How someone else's bot can go wrong, and how to show its author where."""

import traceback
from collections.abc import Mapping, Sequence

import engine
from engine import Knowledge, Move
from engine.internal import board_lines, quoted

_MOVES_SHOWN = 6


class BadBot(Exception):
    """A `BOT` that cannot be loaded. The message is one line, and says what to put right."""


class BotFault(Exception):
    """A bot failed to make a move. The message follows the bot's name: "ran out of time"."""

    def __init__(self, reason: str, trace: str = "") -> None:
        super().__init__(reason, trace)
        self.reason, self.trace = reason, trace

    def __str__(self) -> str:
        return self.reason

    @classmethod
    def raised(cls, error: BaseException) -> "BotFault":
        """For an exception caught around a call to a bot. The trace starts in the bot's code."""
        frames = error.__traceback__ and error.__traceback__.tb_next
        trace = "".join(traceback.format_exception(type(error), error, frames))
        return cls(f"raised {summary(error)}", trace.rstrip())


def summary(error: BaseException) -> str:
    message = str(error).partition("\n")[0][:200]
    return f"{type(error).__name__}: {message}" if message else type(error).__name__


def legal_move(answer: object, legal_moves: Sequence[Move]) -> Move:
    """A bot's answer, which is a move or its JSON, if it is legal. Raises `BotFault`."""
    if isinstance(answer, Mapping):
        try:
            answer = engine.load_move(dict(answer))
        except engine.Malformed as error:
            raise BotFault(f"gave a malformed move: {error}") from None
    if not isinstance(answer, Move):
        raise BotFault(f"gave {quoted(answer, 80)}, which is not a move")
    if answer not in legal_moves:
        raise BotFault(f"made an illegal move: {quoted(answer, 120)}")
    return legal_moves[legal_moves.index(answer)]


def position(known: Knowledge) -> str:
    """A position as text, with no more in it than the seat knows."""
    view = known.view
    marks = dict.fromkeys(view.loose_tiles, "#")
    marks |= {held.tile: "+" for held in view.hand or ()}
    marks |= {tile: chain.id[0].upper() for chain in view.chains for tile in chain.tiles}
    lines = list(board_lines(marks))
    for seat, holding in enumerate(known.holdings):
        shares = "".join(f", {count} {chain}" for chain, count in holding.shares.items() if count)
        lines.append(f"seat {seat}: ${holding.cash:,}{shares}")
    hand = ", ".join(f"{held.tile} ({held.effect})" for held in view.hand or ())
    legal = ", ".join(map(repr, known.legal_moves[:_MOVES_SHOWN]))
    if more := known.legal_moves[_MOVES_SHOWN:]:
        legal += f" and {len(more)} more"
    step = view.phase.replace("_", " ")
    lines += [f"move {view.move_number}: seat {known.seat} to {step}", f"hand: {hand}"]
    return "\n".join([*lines, f"legal: {legal}"])
