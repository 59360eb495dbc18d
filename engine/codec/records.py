"""Records as JSON, and files of them."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any, Literal

from engine.codec.faults import Reader
from engine.codec.reading import BadJson, read_value, skip_blanks
from engine.codec.shapes import Keyword, OptionOverrides, RulesetId, Tagged, Whole
from engine.codec.writing import dump
from engine.errors import Malformed
from engine.moves import Move
from engine.records import Record
from engine.rules import RULESETS
from engine.tiles import Tile

FORMAT = "boardroom-record/1"


@dataclass(frozen=True, slots=True)
class _Document:
    format: Keyword[Literal["boardroom-record/1"]]
    ruleset: RulesetId
    players: Whole
    deck: tuple[Tile, ...]
    moves: tuple[Tagged[Move], ...]
    options: OptionOverrides = field(default_factory=OptionOverrides)
    first_seat: Whole = 0
    resigned: tuple[Whole, ...] = ()
    deck_salt: str | None = None
    deck_hash: Keyword[str] | None = None


_documents: Reader[_Document] = Reader(_Document)


def load_record(value: Any) -> Record:
    """A record from its parsed JSON, ignoring top-level keys that it does not know.

    Raises `Malformed`. Whether the moves are legal is for `replay` to say.
    """
    if not isinstance(value, dict):
        raise Malformed("a record must be a JSON object")
    known = {key: value[key] for key in _Document.__slots__ if value.get(key) is not None}
    seats: list[int | None] = []
    if isinstance(known.get("moves"), list | tuple):
        known["moves"] = [_without_seat(entry, seats) for entry in known["moves"]]
    document = _documents(known)
    return Record(
        rules=RULESETS[document.ruleset].with_options(**document.options),
        players=document.players,
        deck=document.deck,
        first_seat=document.first_seat,
        moves=document.moves,
        seats=tuple(seats),
        resigned=document.resigned,
        deck_salt=document.deck_salt,
        deck_hash=document.deck_hash,
    )


def _without_seat(entry: Any, seats: list[int | None]) -> Any:
    """A record's entry as a plain move. Its seat is added to `seats`."""
    if not isinstance(entry, dict):
        return entry
    move = dict(entry)
    seat = move.pop("seat", None)
    if seat is not None and type(seat) is not int:
        raise Malformed("must be a whole number", f"moves[{len(seats)}].seat")
    seats.append(seat)
    return move


def dump_record(record: Record) -> dict[str, Any]:
    """A record as plain dicts and lists, ready for JSON."""
    proof = {"deck_salt": record.deck_salt, "deck_hash": record.deck_hash}
    return {
        "format": FORMAT,
        "ruleset": record.rules.id,
        "options": dump(record.rules.options),
        "players": record.players,
        "first_seat": record.first_seat,
        "deck": dump(record.deck),
        **{key: value for key, value in proof.items() if value is not None},
        "moves": [
            move if seat is None else {"seat": seat, **move}
            for move, seat in zip_longest(dump(record.moves), record.seats)
        ],
        "resigned": list(record.resigned),
    }


def split_records(text: str) -> Iterator[tuple[int, Any]]:
    """Each JSON value in a file, with the line on which it starts.

    The values may stand alone, follow one another, or be the items of an array. Raises
    `Malformed` where the text stops being JSON.
    """
    line, counted, in_array = 1, 0, False
    place = skip_blanks(text, 0)
    while place < len(text):
        line, counted = line + text.count("\n", counted, place), place
        if text[place] in ("]," if in_array else "[,"):
            in_array = {"[": True, "]": False}.get(text[place], in_array)
            place += 1
        else:
            try:
                value, place = read_value(text, place)
            except BadJson:
                raise
            except Malformed as error:
                raise BadJson(str(error), line) from None
            yield line, value
        place = skip_blanks(text, place)
    if in_array:
        raise BadJson("the file ends before its array is closed", line)
