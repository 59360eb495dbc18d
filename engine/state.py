"""A position in a game, with all its secrets."""

from typing import NamedTuple

from engine.board import Board
from engine.moves import Phase
from engine.results import Result
from engine.rules.rulesets import Rules
from engine.text import describe
from engine.tiles import Tile, TileSet


class Merger(NamedTuple):
    """A merger under way. The board stays as it was until the last defunct chain is settled."""

    chains: tuple[int, ...]
    survivor: int | None = None
    settled: tuple[int, ...] = ()
    defunct: int | None = None
    holdings: tuple[int, ...] = ()
    """Each seat's shares of `defunct` when its bonuses were paid."""
    bonuses: tuple[int, ...] = ()
    to_dispose: tuple[int, ...] = ()
    bank_tile: Tile | None = None
    """What the bank drew for the bonuses of `defunct`."""


class State(NamedTuple):
    """An immutable position. `print` it to see the board.

    `rules`, `players`, `turn_order`, `move_number`, `turn`, `to_act`, `phase`, `resigned` and
    `result` are public. The rest is laid out for speed and may change: read it through `view`.
    """

    rules: Rules
    deck: tuple[Tile, ...]
    turn_order: tuple[int, ...]
    move_number: int
    turn: int
    to_act: int | None
    phase: Phase
    drawn: int
    """How many tiles have left the deck."""
    hands: tuple[TileSet, ...]
    board: Board
    loose: TileSet
    discarded: TileSet
    last_tile: Tile | None
    cash: tuple[int, ...]
    shares: tuple[tuple[int, ...], ...]
    """`shares[seat][chain]`"""
    bank: tuple[int, ...]
    merger: Merger | None
    idle_turns: int
    """Turns in a row in which no tile was placed."""
    resigned: tuple[int, ...]
    result: Result | None

    @property
    def players(self) -> int:
        return len(self.turn_order)

    def __str__(self) -> str:
        return describe(self)

    def __repr__(self) -> str:
        """Short and free of secrets, since it may end up in a log."""
        return f"<State {self.rules.id} move {self.move_number}: {self.phase}>"
