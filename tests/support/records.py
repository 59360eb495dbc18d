"""Whole games with their right results. `tests/fixtures/README.md` says where they are from."""

import gzip
import json
from typing import Any

from tests.support.servers import ROOT

Json = dict[str, Any]

GAMES_FILE = ROOT / "tests/fixtures/games.jsonl.gz"
RECORDS: list[Json] = [
    json.loads(line) for line in gzip.decompress(GAMES_FILE.read_bytes()).splitlines()
]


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
