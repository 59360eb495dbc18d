"""`boardroom replay`."""

import gzip
import io
import json
import sys
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

import engine
from app.cli.terminal import AsJson, complain, printable
from engine.codec.reading import BadJson, decode_text
from engine.codec.records import split_records

MAX_FILE_BYTES = 512 * 2**20

Files = Annotated[
    list[str], typer.Argument(metavar="FILE...", help=".json, .jsonl or .gz; - is standard input.")
]


def replay(files: Files, as_json: AsJson = False) -> None:
    """Check records against the rules, and show how each game ended."""
    failed = False
    for name in files:
        for place, outcome in _replay_file(name):
            if isinstance(outcome, str):
                complain(f"{place}: {outcome}")
                failed = True
            elif as_json:
                print(json.dumps(_figures(*outcome)))
            else:
                record, state = outcome
                checked = "; the deck matches its hash" if record.deck_hash else ""
                heading = f"{record.rules.name}, {record.players} players{checked}"
                print(f"{printable(place)}: {heading}\n\n{state}\n")
    raise typer.Exit(failed)


def _replay_file(name: str) -> Iterator[tuple[str, tuple[engine.Record, engine.State] | str]]:
    """Each record's place, with its end or its fault. A bad record does not stop the rest."""
    label, found = "standard input" if name == "-" else name, False
    try:
        for line, value in split_records(_text_of(name)):
            found = True
            try:
                record = engine.load_record(value)
                yield f"{label}:{line}", (record, engine.replay(record))
            except engine.EngineError as error:
                yield f"{label}:{line}", str(error)
        if not found:
            yield label, "there is no record in it"
    except BadJson as error:
        yield f"{label}:{error.line}", str(error)
    except (gzip.BadGzipFile, EOFError, zlib.error):
        yield label, "its gzip data is damaged or cut short"
    except (OSError, engine.Malformed) as error:
        yield label, getattr(error, "strerror", None) or str(error)


def _text_of(name: str) -> str:
    with sys.stdin.buffer if name == "-" else Path(name).open("rb") as file:
        data = file.read(MAX_FILE_BYTES + 1)
    if data.startswith(b"\x1f\x8b") and len(data) <= MAX_FILE_BYTES:
        data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise engine.Malformed(f"it holds over {MAX_FILE_BYTES // 2**20} MiB; split it")
    return decode_text(data)


def _figures(record: engine.Record, state: engine.State) -> dict[str, object]:
    """`reason` and `ranks` are null for a game that is not over."""
    result = state.result
    by_seat = sorted(result.standings, key=lambda standing: standing.seat) if result else None
    return {
        "moves": len(record.moves),
        "reason": result and result.reason,
        "cash": state.cash,
        "ranks": by_seat and [standing.rank for standing in by_seat],
    }
