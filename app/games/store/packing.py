"""A game's changes as one compressed value. It holds their stored text exactly, and needs no rules.

The text has a line for each change's time, then for its events, then for its snapshot, so that like
stands beside like. Numbers are given as steps from the last. `packing-1.zst` holds parts of four
games between bots, in the same form, and primes the compressor with what games have in common.
Archives cannot be read without it, so it must never change.
"""

from collections.abc import Iterable, Sequence
from functools import cache
from importlib.resources import files
from itertools import accumulate

import zstandard

from app.games.store.rows import ChangeRow

_FORMAT = b"\x01"
_LEVEL = 19


def pack(rows: Sequence[ChangeRow]) -> bytes:
    compressor = zstandard.ZstdCompressor(_LEVEL, _dictionary(), write_checksum=True)
    return _FORMAT + compressor.compress(as_text(rows).encode())


def unpack(game_id: str, data: bytes) -> list[ChangeRow]:
    if data[:1] != _FORMAT:
        raise ValueError("a game is archived in a format that this version lacks")
    lines = zstandard.ZstdDecompressor(_dictionary()).decompress(data[1:]).decode().split("\n")
    count = len(lines) // 3
    times, middles, snapshots = lines[:count], lines[count:-count], lines[-count:]
    rows, seq, played = [], 0, 0
    for at, middle, snapshot in zip(accumulate(map(int, times)), middles, snapshots, strict=True):
        step, by, moved, seat, move, events = middle.split("\t")
        seq, played = seq + int(step), played + int(moved or 0)
        mover, moves = int(seat) if seat else None, played if moved else None
        rows.append(ChangeRow(game_id, seq, at, by, moves, mover, move or None, events, snapshot))
    return rows


def as_text(rows: Sequence[ChangeRow]) -> str:
    """Stored JSON has no tab or newline, except escaped."""
    seqs, moves = _steps(row.seq for row in rows), _steps(row.moves_played for row in rows)
    middles = [
        "\t".join(
            [
                seq,
                r.decided_by,
                moved,
                "" if r.seat is None else str(r.seat),
                r.move or "",
                r.events,
            ]
        )
        for r, seq, moved in zip(rows, seqs, moves, strict=True)
    ]
    return "\n".join([*_steps(row.at for row in rows), *middles, *(row.snapshot for row in rows)])


def _steps(numbers: Iterable[int | None]) -> list[str]:
    steps, last = [], 0
    for number in numbers:
        steps.append("" if number is None else str(number - last))
        last = last if number is None else number
    return steps


@cache
def _dictionary() -> zstandard.ZstdCompressionDict:
    samples = files(__package__).joinpath("packing-1.zst").read_bytes()
    return zstandard.ZstdCompressionDict(zstandard.decompress(samples))
