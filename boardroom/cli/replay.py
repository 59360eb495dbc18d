"""`boardroom replay`."""

import json
import textwrap
from collections.abc import Iterator
from typing import Annotated, NamedTuple

import typer

import engine
from boardroom.cli.record_files import Fault, Found, values_in
from boardroom.cli.terminal import AsJson, complain
from boardroom.safe_text import printable

MAX_EXCESS_FAULTS = 100
"""A file is given up once its bad records outnumber its good ones by this many."""

Files = Annotated[
    list[str], typer.Argument(metavar="FILE...", help=".json, .jsonl or .gz; - is standard input.")
]


class Replayed(NamedTuple):
    line: int
    record: engine.Record
    state: engine.State


def replay(files: Files, as_json: AsJson = False) -> None:
    """Check records against the rules, and show how each game ended."""
    failed = False
    for name in files:
        label = "standard input" if name == "-" else name
        for outcome in _replay_file(name):
            place = f"{label}:{outcome.line}" if outcome.line else label
            if isinstance(outcome, Fault):
                complain(f"{place}: {outcome.reason}")
                failed = True
            else:
                print(_figures(outcome) if as_json else _story(place, outcome), flush=True)
    raise typer.Exit(int(failed))


def _replay_file(name: str) -> Iterator[Replayed | Fault]:
    """A bad record does not stop the rest, but a file of little else is given up."""
    outcome, excess = None, 0
    try:
        with open(0 if name == "-" else name, "rb", closefd=name != "-") as file:
            for found in values_in(file):
                yield (outcome := _replayed(found) if isinstance(found, Found) else found)
                excess += 1 if isinstance(outcome, Fault) else -1
                if excess == MAX_EXCESS_FAULTS:
                    yield Fault(outcome.line, f"stopped at {excess} more bad records than good")
                    return
    except OSError as error:
        yield Fault(None, error.strerror or str(error))
    else:
        if outcome is None:
            yield Fault(None, "there is no record in it")


def _replayed(found: Found) -> Replayed | Fault:
    try:
        record = engine.load_record(found.value)
    except engine.Malformed as error:
        return Fault(found.line_of(error.field), str(error))
    try:
        return Replayed(found.line, record, engine.replay(record))
    except engine.BrokenRecord as error:
        if (number := error.move_number) is None:
            return Fault(found.line_of(error.field), str(error))
        move = textwrap.shorten(json.dumps(engine.dump(record.moves[number])), 120)
        return Fault(found.line_of(f"moves[{number}]"), f"{error}; the move is {move}")


def _story(place: str, game: Replayed) -> str:
    record = game.record
    lines = [f"{printable(place)}: {record.rules.name}, {record.players} players"]
    lines += [f"Seat {seat} is {printable(name)}" for seat, name in enumerate(record.names or ())]
    if record.deck_hash:
        lines.append(f"The deck matches its hash, {record.deck_hash}")
    return "\n".join([*lines, "", str(game.state), ""])


def _figures(game: Replayed) -> str:
    """`reason` and `ranks` are null for a game that is not over."""
    result = game.state.result
    by_seat = sorted(result.standings, key=lambda standing: standing.seat) if result else []
    figures = {
        "moves": len(game.record.moves),
        "reason": result and result.reason,
        "cash": game.state.cash,
        "ranks": [standing.rank for standing in by_seat] or None,
    }
    return json.dumps(figures)
