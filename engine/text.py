"""Positions as text, for people."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from engine.rules.figures import SAFE_SIZE
from engine.tiles import COLUMNS, ROWS, Tile, tiles_in

if TYPE_CHECKING:
    from engine.state import State


def describe(state: State) -> str:
    """The board, the chains, and every seat's holdings and hand: nothing is kept secret."""
    parts = (_board(state), _chains(state), _seats(state), _status(state))
    return "\n\n".join("\n".join(line.rstrip() for line in part) for part in parts)


def board_lines(marks: Mapping[Tile, str]) -> Iterator[str]:
    """The board as a grid, with a dot on each square that has no mark."""
    yield " " + "".join(f"{column:>3}" for column in COLUMNS)
    for row in ROWS:
        yield row + "".join(f"{marks.get(Tile(f'{column}{row}'), '.'):>3}" for column in COLUMNS)


def _board(state: State) -> Iterator[str]:
    """A chain's tiles show its initial, and loose tiles `#`."""
    marks = dict.fromkeys(tiles_in(state.loose), "#")
    for name, tiles in zip(state.rules.chains, state.board.chains, strict=True):
        marks |= dict.fromkeys(tiles_in(tiles), name[0].upper())
    return board_lines(marks)


def _chains(state: State) -> Iterator[str]:
    yield f"{'chain':<14}{'size':>4}{'price':>8}{'bank':>6}"
    board = state.board
    for name, size, price, stock in zip(
        state.rules.chains, board.sizes, board.prices, state.bank, strict=True
    ):
        label, safe = f"{name[0].upper()} {name}", "safe" if size >= SAFE_SIZE else ""
        yield f"{label:<14}{size or '-':>4}{f'${price:,}' if size else '-':>8}{stock:>6}  {safe}"


def _seats(state: State) -> Iterator[str]:
    initials = "".join(f"{name[0].upper():>3}" for name in state.rules.chains)
    yield f"seat{'cash':>10} {initials}  hand"
    for seat, (cash, shares) in enumerate(zip(state.cash, state.shares, strict=True)):
        held = "".join(f"{count or '.':>3}" for count in shares)
        hand = " ".join(tiles_in(state.hands[seat]))
        resigned = "(resigned)" if seat in state.resigned else ""
        yield f"{seat:<4}{f'${cash:,}':>10} {held}  {hand}{_team(state, seat)} {resigned}"


def _status(state: State) -> Iterator[str]:
    if state.result is None:
        if merger := state.merger:
            roles = {merger.survivor: " (survivor)", merger.defunct: " (defunct)"}
            roles |= dict.fromkeys(merger.settled, " (settled)")
            chains = [state.rules.chains[chain] + roles.get(chain, "") for chain in merger.chains]
            yield f"{state.last_tile} merges {', '.join(chains)}."
            if merger.bank_tile:
                yield f"The bank drew {merger.bank_tile}, so it held {merger.bank_tile.column}."
        yield f"Tiles left: {len(state.deck) - state.drawn}."
        yield f"Move {state.move_number}: seat {state.to_act} to {state.phase.replace('_', ' ')}."
        return
    yield f"Over after {state.move_number} moves: {state.result.reason.replace('_', ' ')}."
    for standing in state.result.standings:
        seat, cash = standing.seat, f"${standing.cash:,}"
        yield f"{standing.rank}. seat {seat}{cash:>10}{_team(state, seat)}"


def _team(state: State, seat: int) -> str:
    team = state.rules.team_of(seat)
    return "" if team is None else f" (team {team})"
