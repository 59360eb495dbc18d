"""The chains among which a player picks: to found, to survive, or to settle next."""

from collections.abc import Sequence

from engine.board import Board
from engine.errors import IllegalMove, quoted
from engine.rules import Rules
from engine.state import Merger


def survivor_choices(board: Board, merger: Merger) -> list[int]:
    return _largest(board, merger.chains)


def defunct_choices(rules: Rules, board: Board, merger: Merger) -> list[int]:
    done = (merger.survivor, *merger.settled)
    waiting = [chain for chain in merger.chains if chain not in done]
    if len(waiting) > 1 and rules.options.defunct_order == "largest_first":
        return _largest(board, waiting)
    return waiting


def chosen(rules: Rules, name: str, choices: Sequence[int]) -> int:
    """The number of the chain with this name, if it is one of the choices."""
    for chain in choices:
        if rules.chains[chain] == name:
            return chain
    names = ", ".join(rules.chains[chain] for chain in choices)
    raise IllegalMove("chain_not_available", f"{quoted(name)} is not a choice; pick from {names}")


def _largest(board: Board, chains: Sequence[int]) -> list[int]:
    most = max([board.sizes[chain] for chain in chains])
    return [chain for chain in chains if board.sizes[chain] == most]
