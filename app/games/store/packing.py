"""A game's changes as one compressed value. It holds their stored text exactly, and needs no rules.

The text is laid out a column at a time, so that like stands beside like. Numbers are steps from the
last, and each snapshot is told by how it differs from the last. A change's tiles and chains are
lifted out of its events, which leaves a form that many changes share.

For its difference, a snapshot is cut after each comma. The difference has a character for the place
of each piece that changed, and then a step for each: `=` and the new text, `+` and what a number
gained, or `^` and the bits that flipped in a set of tiles.

`packing-1.zst` holds such text from games between house bots, and primes the compressor with what
games have in common. Archives cannot be read without it, so it must never change.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from importlib.resources import files
from itertools import zip_longest
from typing import TypeAlias

import zstandard

from app.games.store.rows import ChangeRow

Wanted: TypeAlias = Callable[[int, int | None], bool]
"""Picks changes by their `seq` and `moves_played`."""

_FORMAT = b"\x01"
_EFFORT = zstandard.ZstdCompressionParameters.from_level(
    19, window_log=20, chain_log=20, hash_log=18, write_checksum=True
)
"""The strongest usual level, with tables of a few megabytes."""
_NAME = re.compile(r'(?<=[:,[]")(?<!"type":")(?<!"effect":")\w+(?="[],}])')
"""A word that is a value in JSON, and does not say what kind of thing happened."""
_FIRST_PLACE = ord("0")
_PUNCTUATION = '[]",'


def pack(rows: Sequence[ChangeRow]) -> bytes:
    compressor = zstandard.ZstdCompressor(dict_data=_indexed_samples(), compression_params=_EFFORT)
    return _FORMAT + compressor.compress(as_text(rows).encode())


def unpack(
    game_id: str, data: bytes, wanted: Wanted = lambda *_: True, most: int | None = None
) -> list[ChangeRow]:
    if data[:1] != _FORMAT:
        raise ValueError("a game is archived in a format that this version lacks")
    text = zstandard.ZstdDecompressor(_samples()).decompress(data[1:]).decode()
    *numbers, forms, names, snapshots = (column.split("\n") for column in text.split("\0"))
    seqs, played, times = (list(_sums(column)) for column in numbers)
    places = [place for place, seq in enumerate(seqs) if wanted(seq or 0, played[place])][:most]
    rows = []
    for place, snapshot in zip(places, restored(snapshots, set(places)), strict=False):
        by, seat, move, events = forms[place].format(*names[place].split(",")).split("\t")
        seq, at, mover = seqs[place] or 0, times[place] or 0, int(seat) if seat else None
        rows.append(
            ChangeRow(game_id, seq, at, by, played[place], mover, move or None, events, snapshot)
        )
    return rows


def as_text(rows: Sequence[ChangeRow]) -> str:
    """Stored JSON has no tab, newline or NUL, except escaped."""
    forms, names = zip(*map(_form_and_names, rows), strict=True)
    columns = (
        _steps(row.seq for row in rows),
        _steps(row.moves_played for row in rows),
        _steps(row.at for row in rows),
        forms,
        names,
        differences(row.snapshot for row in rows),
    )
    return "\0".join(map("\n".join, columns))


def _form_and_names(row: ChangeRow) -> tuple[str, str]:
    names: dict[str, int] = {}
    seat = "" if row.seat is None else str(row.seat)
    text = "\t".join([row.decided_by, seat, row.move or "", row.events])
    text = text.replace("{", "{{").replace("}", "}}")
    form = _NAME.sub(lambda name: f"{{{names.setdefault(name[0], len(names))}}}", text)
    return form, ",".join(names)


def _steps(numbers: Iterable[int | None]) -> Iterator[str]:
    last = 0
    for number in numbers:
        yield "" if number is None else str(number - last)
        last = last if number is None else number


def _sums(steps: Iterable[str]) -> Iterator[int | None]:
    total = 0
    for step in steps:
        yield (total := total + int(step)) if step else None


@cache
def _samples() -> zstandard.ZstdCompressionDict:
    text = zstandard.decompress(files(__package__).joinpath("packing-1.zst").read_bytes())
    return zstandard.ZstdCompressionDict(text, zstandard.DICT_TYPE_RAWCONTENT)


@cache
def _indexed_samples() -> zstandard.ZstdCompressionDict:
    """Indexing them takes longer than packing a game does."""
    samples = zstandard.ZstdCompressionDict(_samples().as_bytes(), zstandard.DICT_TYPE_RAWCONTENT)
    samples.precompute_compress(compression_params=_EFFORT)
    return samples


def differences(lines: Iterable[str]) -> Iterator[str]:
    last: list[str] = []
    for line in lines:
        pieces = line.replace(",", ",\t").split("\t")
        steps = {
            chr(place): _step(old, new)
            for place, (old, new) in enumerate(
                zip_longest(last, pieces, fillvalue=""), _FIRST_PLACE
            )
            if old != new
        }
        yield "\t".join(["".join(steps), *steps.values()])
        last = pieces


def restored(told: Iterable[str], wanted: Container[int]) -> Iterator[str]:
    """The lines that have the `wanted` numbers, counted from 0."""
    pieces = defaultdict[str, str](str)
    for number, difference in enumerate(told):
        places, *steps = difference.split("\t")
        for place, step in zip(places, steps, strict=True):
            pieces[place] = _stepped(pieces[place], step)
        if number in wanted:
            yield "".join(pieces.values())


def _step(old: str, new: str) -> str:
    was, now = old.strip(_PUNCTUATION), new.strip(_PUNCTUATION)
    with suppress(ValueError):
        step = f"^{int(now, 16) ^ int(was, 16):x}" if '"' in old else f"+{int(now) - int(was)}"
        if _stepped(old, step) == new:
            return step
    return f"={new}"


def _stepped(old: str, step: str) -> str:
    kind, by = step[0], step[1:]
    if kind == "=":
        return by
    was = old.strip(_PUNCTUATION)
    now = f"{int(was) + int(by)}" if kind == "+" else f"{int(was, 16) ^ int(by, 16):x}"
    return old.replace(was, now)
