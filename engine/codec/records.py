"""Records as JSON."""

from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from pydantic import FailFast

from engine.codec.input_types import Keyword, OptionOverrides, RulesetId, Tagged, Whole
from engine.codec.output import dump
from engine.codec.validation import Reader
from engine.errors import Malformed, quoted
from engine.moves import Move
from engine.records import Record
from engine.rules.rulesets import RULESETS, Rules
from engine.tiles import Tile

RECORD_FORMAT = "boardroom-record/1"


@dataclass(frozen=True, slots=True)
class _Document:
    format: Keyword[Literal["boardroom-record/1"]]
    ruleset: RulesetId
    players: Whole
    deck: Annotated[tuple[Tile, ...], FailFast()]
    moves: Annotated[tuple[Tagged[Move], ...], FailFast()]
    options: OptionOverrides = field(default_factory=OptionOverrides)
    first_seat: Whole = 0
    resigned: Annotated[tuple[Whole, ...], FailFast()] = ()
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
        **_notes(value, document.players),
    )


def _notes(value: dict[str, Any], players: int) -> dict[str, Any]:
    """Any key may hold a note of someone's own, so one of another shape is ignored, not refused."""
    notes = {key: value[key] for key in ("game_id", "finished_at") if type(value.get(key)) is str}
    names = value.get("names")
    if isinstance(names, list | tuple) and all(type(name) is str for name in names):
        notes["names"] = names if len(names) == players else None
    lists = ("resigned_after", "made_for_players")
    return notes | {key: value[key] for key in lists if isinstance(value.get(key), list | tuple)}


def _without_seat(entry: Any, seats: list[int | None]) -> Any:
    """A record's entry as a plain move. Its seat is added to `seats`."""
    if not isinstance(entry, dict):
        seats.append(None)
        return entry
    move = dict(entry)
    seat = move.pop("seat", None)
    if seat is not None and type(seat) is not int:
        raise Malformed(f"must be a whole number, not {quoted(seat)}", f"moves[{len(seats)}].seat")
    seats.append(seat)
    return move


def dump_record(record: Record) -> dict[str, Any]:
    """A record as plain dicts and lists, ready for JSON."""
    proof = {"deck_salt": record.deck_salt, "deck_hash": record.deck_hash}
    names = record.names and list(record.names)
    notes = {"game_id": record.game_id, "finished_at": record.finished_at, "names": names}
    lists = {"resigned_after": record.resigned_after, "made_for_players": record.made_for_players}
    return {
        "format": RECORD_FORMAT,
        **{key: value for key, value in notes.items() if value is not None},
        "ruleset": record.rules.id,
        "options": dump_options(record.rules),
        "players": record.players,
        "first_seat": record.first_seat,
        "deck": dump(record.deck),
        **{key: value for key, value in proof.items() if value is not None},
        "moves": [
            move if seat is None else {"seat": seat, **move}
            for move, seat in zip(dump(record.moves), record.seats, strict=True)
        ],
        "resigned": list(record.resigned),
        **{key: list(numbers) for key, numbers in lists.items() if numbers},
    }


def dump_options(rules: Rules) -> dict[str, str]:
    """The options that differ from the ruleset's own, which are all that a game need keep."""
    usual = dump(RULESETS.get(rules.id, rules).options)
    return {name: value for name, value in dump(rules.options).items() if value != usual[name]}
