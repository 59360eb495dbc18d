"""Everything that the engine raises."""

from typing import Literal

IllegalMoveCode = Literal[
    "wrong_phase",
    "tile_not_in_hand",
    "tile_unplayable",
    "chain_not_available",
    "too_many_shares",
    "not_enough_shares",
    "not_enough_cash",
    "odd_trade",
    "cannot_end_game",
]


class EngineError(Exception):
    """The base of the engine's errors."""


class Malformed(EngineError, ValueError):
    """A value that is no tile, move, set-up or record at all.

    `field` is the path to the value, such as `moves[3].tile`. It is empty for a whole document.
    """

    def __init__(self, reason: str, field: str = "") -> None:
        super().__init__(reason, field)
        self.reason = reason
        self.field = field

    def __str__(self) -> str:
        return f"{self.field}: {self.reason}" if self.field else self.reason


class IllegalMove(EngineError):
    """A well-formed move that the rules refuse in this position. `code` is stable."""

    def __init__(self, code: IllegalMoveCode, reason: str) -> None:
        super().__init__(code, reason)
        self.code = code
        self.reason = reason

    def __str__(self) -> str:
        return self.reason


class BrokenRecord(EngineError):
    """A well-formed record that tells of a game that cannot have happened.

    `field` is the part at fault: `deck_hash`, `resigned`, or `moves` with a `move_number`.
    """

    def __init__(self, reason: str, field: str, move_number: int | None = None) -> None:
        super().__init__(reason, field, move_number)
        self.reason = reason
        self.field = field
        self.move_number = move_number

    def __str__(self) -> str:
        where = self.field if self.move_number is None else f"move {self.move_number}"
        return f"{where}: {self.reason}"


def quoted(value: object, limit: int = 40) -> str:
    """Someone's input, made short and printable for a message."""
    text = repr(value)
    return text if len(text) <= limit else f"{text[:limit]}..."
