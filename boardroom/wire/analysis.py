"""The analysis of a finished game."""

from dataclasses import dataclass
from typing import Literal

from boardroom.wire.games import Move

AnalysisStatus = Literal["queued", "running", "done"]
Verdict = Literal["mistake", "blunder"]


@dataclass(frozen=True, slots=True)
class MoveAnalysis:
    """One move, judged by what its mover could know, and never by the tiles that came."""

    move_number: int
    seat: int
    """Who made it."""
    chances: tuple[float, ...]
    """By seat, the chance of winning once it is made, from 0 to 1, if all play equally well.
    With teams, each partner has the team's chance."""
    best: Move
    """A move that was clearly better, or else the one that was made."""
    loss: float
    """How much `best` would have added to the mover's chance; 0 if it is the move that was made."""
    verdict: Verdict | None
    """`mistake` for a clear loss of 0.05 or more, and `blunder` for one of 0.1 or more."""


@dataclass(frozen=True, slots=True)
class Analysis:
    """A finished game's analysis, and how far along it is."""

    status: AnalysisStatus
    moves: tuple[MoveAnalysis, ...]
    """In order, from move 0. Once it is `done`, there is one for every move of the game."""
