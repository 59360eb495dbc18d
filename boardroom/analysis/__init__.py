"""Analysing a finished game: each seat's chances, the better moves, and the real mistakes.

The names exported here are public. `docs/analysis.md` is the manual.
"""

# ruff: noqa: E402
from boardroom.name_clashes import check_is_ours

check_is_ours("engine")

from boardroom.analysis.games import analyse_game, analyse_move, position_at
from boardroom.wire.analysis import MoveAnalysis

__all__ = ["MoveAnalysis", "analyse_game", "analyse_move", "position_at"]
