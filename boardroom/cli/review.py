"""What `boardroom replay` tells people, and programs, of one record."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from rich.columns import Columns
from rich.console import Console, RenderableType
from rich.table import Column, Table

import engine
from boardroom.analysis import MoveAnalysis
from boardroom.safe_text import printable
from engine import Buy, ChooseDefunct, ChooseSurvivor, Dispose, Found, Move, Place, Record, State

_MOVES_A_ROW = 10
"""In the table of chances."""
_WIDTH = 120
"""Room for the longest moves side by side, so that no row is ever folded."""


@dataclass(frozen=True, slots=True)
class Review:
    record: Record
    state: State
    """At move `at`, or else after the last move."""
    at: int | None
    analysis: Sequence[MoveAnalysis] | None

    def as_text(self, place: str) -> str:
        parts = [self._heading(place), str(self.state)]
        if self.at is not None:
            parts += self._choice()
        if self.analysis:
            parts += [self._chances(self.analysis), self._better_moves(self.analysis)]
            if self.at is None:
                parts.append(self._verdicts(self.analysis))
        return "\n\n".join(parts) + "\n"

    def as_json(self) -> str:
        """`reason` and `ranks` are null for a game that is not over."""
        state, result = self.state, self.state.result
        by_seat = sorted(result.standings, key=lambda standing: standing.seat) if result else []
        figures: dict[str, object] = {
            "moves": state.move_number,
            "reason": result and result.reason,
            "cash": state.cash,
            "ranks": [standing.rank for standing in by_seat] or None,
        }
        if self.at is not None:
            figures["to_act"] = state.to_act
            figures["state"] = engine.view(state, state.to_act)
            figures["legal_moves"] = engine.legal_moves(state)
            figures["played"] = self._played()
        if self.analysis is not None:
            figures["analysis"] = self.analysis
        return json.dumps(figures, default=engine.dump)

    def _played(self) -> Move | None:
        number, moves = self.state.move_number, self.record.moves
        return moves[number] if number < len(moves) else None

    def _heading(self, place: str) -> str:
        record, names = self.record, self.record.names or ()
        lines = [f"{printable(place)}: {record.rules.name}, {record.players} players"]
        lines += [f"Seat {seat} is {printable(name)}" for seat, name in enumerate(names)]
        if record.deck_hash:
            lines.append(f"The deck matches its hash, {record.deck_hash}")
        return "\n".join(lines)

    def _choice(self) -> list[str]:
        if not (legal := engine.legal_moves(self.state)):
            return []
        listed = _laid_out(Columns(map(in_words, legal), padding=(0, 3), column_first=True), 80)
        parts = [f"Legal moves: {len(legal)}\n{listed}"]
        if played := self._played():
            parts.append(f"Played: {in_words(played)}")
        return parts

    def _chances(self, analysis: Sequence[MoveAnalysis]) -> str:
        table = _table("move", *[f"seat {seat}" for seat in range(self.record.players)])
        for move in [*analysis[:-1:_MOVES_A_ROW], analysis[-1]]:
            table.add_row(str(move.move_number), *[f"{chance:.0%}" for chance in move.chances])
        whose = "Chances" if self.record.rules.options.teams == "none" else "Each team's chances"
        return f"{whose} of winning, once the move is made\n{_laid_out(table)}"

    def _better_moves(self, analysis: Sequence[MoveAnalysis]) -> str:
        table = _table("move", "seat", "loss", words=("verdict", "played", "better"))
        for move in analysis:
            if move.loss:
                figures = str(move.move_number), str(move.seat), f"{100 * move.loss:.1f}"
                played = self.record.moves[move.move_number]
                table.add_row(*figures, move.verdict, in_words(played), in_words(move.best))
        if not table.row_count:
            return "No move was clearly better."
        return f"Better moves, with the points of chance that were lost\n{_laid_out(table)}"

    def _verdicts(self, analysis: Sequence[MoveAnalysis]) -> str:
        table = _table("seat", "moves", "mistakes", "blunders")
        for seat in range(self.record.players):
            verdicts = [move.verdict for move in analysis if move.seat == seat]
            counts = len(verdicts), verdicts.count("mistake"), verdicts.count("blunder")
            table.add_row(str(seat), *map(str, counts))
        return _laid_out(table)


def in_words(move: Move) -> str:
    match move:
        case Place(tile):
            return f"place {tile}"
        case Found(chain):
            return f"found {chain}"
        case ChooseSurvivor(chain):
            return f"let {chain} survive"
        case ChooseDefunct(chain):
            return f"settle {chain}"
        case Dispose(sell, trade):
            return f"sell {sell}, trade {trade}" if sell or trade else "keep all"
        case Buy(shares, end_game):
            return f"buy {' '.join(shares) or 'nothing'}{', end game' if end_game else ''}"


def _table(*figures: str, words: Sequence[str] = ()) -> Table:
    columns = [Column(heading, justify="right") for heading in figures]
    return Table(*columns, *words, box=None, pad_edge=False)


def _laid_out(part: RenderableType, width: int = _WIDTH) -> str:
    console = Console(width=width, color_system=None)
    with console.capture() as shown:
        console.print(part)
    return "\n".join([line.rstrip() for line in shown.get().splitlines()])
