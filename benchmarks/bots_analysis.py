"""Whether the analysis can be believed, on games that `boardroom arena --save` wrote.

python -m benchmarks.bots_analysis chances steady.jsonl
python -m benchmarks.bots_analysis verdicts random.jsonl shark.jsonl
"""

import json
import time
from collections import defaultdict
from collections.abc import Iterable
from itertools import cycle, islice
from pathlib import Path
from random import Random
from statistics import fmean
from typing import Annotated, NamedTuple

import typer

import engine
from boardroom.analysis import analyse_game, analyse_move
from engine import Record

cli = typer.Typer(add_completion=False)


class Tally(NamedTuple):
    moves: int
    mistakes: int
    blunders: int
    standing: int
    """Blunders that are still a mistake or a blunder with another seed."""
    seconds: float
    """Of CPU time."""


@cli.command()
def chances(
    files: list[Path], positions: Annotated[int, typer.Option(min=1)] = 2000, seed: int = 0
) -> None:
    """For each tenth of the range, how often the seats that were given such a chance won.

    Positions are spread evenly over the games, since those of one game all have the same winner.
    """
    rng = Random(seed)
    records = [record for file in files for record in _records(file) if record.moves]
    rng.shuffle(records)
    tenths: dict[int, list[tuple[float, float]]] = defaultdict(list)
    for record in islice(cycle(records), positions):
        analysis = analyse_move(record, rng.randrange(len(record.moves)), seed)
        for chance, win in zip(analysis.chances, _wins(record), strict=True):
            tenths[min(int(10 * chance), 9)].append((chance, win))
    print(f"{positions:,} positions from {min(len(records), positions):,} games")
    print(f"{'range':<12}{'cases':>7}{'said':>8}{'won':>8}{'gap':>7}")
    for tenth, cases in sorted(tenths.items()):
        said, won = map(fmean, zip(*cases, strict=True))
        label = f"{10 * tenth} to {10 * tenth + 10}%"
        print(f"{label:<12}{len(cases):>7,}{said:>8.1%}{won:>8.1%}{100 * (won - said):>+7.1f}")


@cli.command()
def verdicts(files: list[Path], seed: int = 0) -> None:
    """Each game's verdicts, how many of its blunders stand with the next seed, and the cost."""
    for file in files:
        print(file, "".join([f"{heading:>10}" for heading in Tally._fields]), sep="\n")
        tallies = []
        for record in _records(file):
            tallies.append(_tally(record, seed))
            print(_row(tallies[-1]), flush=True)
        print(_row(map(sum, zip(*tallies, strict=True))), f" in {len(tallies)} games\n")


def _tally(record: Record, seed: int) -> Tally:
    began = time.process_time()
    moves = list(analyse_game(record, seed))
    seconds = time.process_time() - began
    mistakes = sum(move.verdict == "mistake" for move in moves)
    blunders = [move.move_number for move in moves if move.verdict == "blunder"]
    standing = sum(bool(analyse_move(record, number, seed + 1).verdict) for number in blunders)
    return Tally(len(moves), mistakes, len(blunders), standing, seconds)


def _row(figures: Iterable[float]) -> str:
    return "".join([f"{round(figure, 1):>10,}" for figure in figures])


def _records(file: Path) -> list[Record]:
    return [engine.load_record(json.loads(line)) for line in file.read_text().splitlines()]


def _wins(record: Record) -> list[float]:
    result = engine.replay(record).result
    assert result, "the game is not over"
    winners = [standing.seat for standing in result.standings if standing.rank == 1]
    return [(seat in winners) / len(winners) for seat in range(record.players)]


if __name__ == "__main__":
    cli()
