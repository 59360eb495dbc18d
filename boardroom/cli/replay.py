"""`boardroom replay`."""

import json
import textwrap
from collections.abc import Iterator
from typing import Annotated, NamedTuple

import typer

import engine
from boardroom.analysis import MoveAnalysis, analyse_game, analyse_move, position_at
from boardroom.cli.progress import progress_bar
from boardroom.cli.record_files import FileFault, JsonValue, values_in
from boardroom.cli.review import Review
from boardroom.cli.terminal import AsJson, complain

MAX_EXCESS_FAULTS = 100
"""A file is given up once its bad records outnumber its good ones by this many."""

Files = Annotated[
    list[str], typer.Argument(metavar="FILE...", help=".json, .jsonl or .gz; - is standard input.")
]
At = Annotated[
    int | None,
    typer.Option(metavar="N", min=0, help="Show the position at move N, and its legal moves."),
]
Analyse = Annotated[
    bool,
    typer.Option(
        "--analyse", "--analyze", help="Show chances, better moves and mistakes; with --at, of one."
    ),
]
Seed = Annotated[
    int | None,
    typer.Option(metavar="S", help="The same seed gives the same analysis.", show_default="0"),
]


class Replayed(NamedTuple):
    line: int
    record: engine.Record
    state: engine.State


def replay(
    files: Files,
    as_json: AsJson = False,
    at: At = None,
    analyse: Analyse = False,
    seed: Seed = None,
) -> None:
    """Check records against the rules, and show how each game ended or how it was played."""
    if seed is not None and not analyse:
        raise typer.BadParameter("it is only for --analyse", param_hint="--seed")
    failed = False
    for name in files:
        label = "standard input" if name == "-" else name
        for outcome in _replay_file(name):
            place = f"{label}:{outcome.line}" if outcome.line else label
            if isinstance(outcome, Replayed) and at is not None:
                outcome = _wound_back(outcome, at)
            if isinstance(outcome, FileFault):
                complain(f"{place}: {outcome.reason}")
                failed = True
            else:
                analysis = _analysis(outcome.record, at, seed or 0) if analyse else None
                review = Review(outcome.record, outcome.state, at, analysis)
                print(review.as_json() if as_json else review.as_text(place), flush=True)
    raise typer.Exit(int(failed))


def _wound_back(game: Replayed, at: int) -> Replayed | FileFault:
    if at > (last := len(game.record.moves)):
        return FileFault(game.line, f"--at must be from 0 to {last} for this record, not {at}")
    return game._replace(state=position_at(game.record, at))


def _analysis(record: engine.Record, at: int | None, seed: int) -> list[MoveAnalysis]:
    if at is not None:
        return [analyse_move(record, at, seed)] if at < len(record.moves) else []
    with progress_bar() as bar:
        moves = analyse_game(record, seed)
        return list(bar.track(moves, len(record.moves), description="Analysing"))


def _replay_file(name: str) -> Iterator[Replayed | FileFault]:
    """A bad record does not stop the rest, but a file of little else is given up."""
    outcome, excess = None, 0
    try:
        with open(0 if name == "-" else name, "rb", closefd=name != "-") as file:
            for found in values_in(file):
                yield (outcome := _replayed(found) if isinstance(found, JsonValue) else found)
                excess += 1 if isinstance(outcome, FileFault) else -1
                if excess == MAX_EXCESS_FAULTS:
                    yield FileFault(outcome.line, f"stopped at {excess} more bad records than good")
                    return
    except OSError as error:
        yield FileFault(None, error.strerror or str(error))
    else:
        if outcome is None:
            yield FileFault(None, "there is no record in it")


def _replayed(found: JsonValue) -> Replayed | FileFault:
    try:
        record = engine.load_record(found.value)
    except engine.Malformed as error:
        return FileFault(found.line_of(error.field), str(error))
    try:
        return Replayed(found.line, record, engine.replay(record))
    except engine.BrokenRecord as error:
        if (number := error.move_number) is None:
            return FileFault(found.line_of(error.field), str(error))
        move = textwrap.shorten(json.dumps(engine.dump(record.moves[number])), 120)
        return FileFault(found.line_of(f"moves[{number}]"), f"{error}; the move is {move}")
