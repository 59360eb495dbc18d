"""Whole games with their right results. `tests/fixtures/README.md` says where they are from."""

import gzip
import json
from pathlib import Path
from typing import Any

from tests.support.servers import ROOT

Json = dict[str, Any]

GAMES_FILE = ROOT / "tests/fixtures/games.jsonl.gz"


def _records_in(file: Path) -> list[Json]:
    return [json.loads(line) for line in gzip.decompress(file.read_bytes()).splitlines()]


RECORDS = _records_in(GAMES_FILE)
PRINTED_EDITIONS = _records_in(GAMES_FILE.with_name("printed-editions.jsonl.gz"))
"""Two games with the bank as a holder, and then two with teams."""


def covering(rule: str, **fields: object) -> Json:
    """The shortest record that reaches a rare rule, and has the given fields."""
    fitting = [r for r in RECORDS if rule in r["expect"]["covers"] and fields.items() <= r.items()]
    return min(fitting, key=lambda record: len(record["moves"]))


def settings_of(record: Json) -> Json:
    """The body that creates a record's game."""
    kept = {"ruleset", "options", "deck", "first_seat"}
    return {"seats": record["players"]} | {key: record[key] for key in kept & record.keys()}


def bare(move: Json) -> Json:
    """A recorded move, as it is sent."""
    return {key: value for key, value in move.items() if key != "seat"}
