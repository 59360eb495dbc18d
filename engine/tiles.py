"""The 108 tiles, and sets of them as the bits of an integer."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any, NoReturn, TypeAlias

from engine.errors import Malformed, quoted

COLUMNS = range(1, 13)
ROWS = "ABCDEFGHI"

TileSet: TypeAlias = int
"""One bit a tile, column by column. A spare bit after each column keeps `9I` away from `10A`."""

_STRIDE = len(ROWS) + 1
_TWO_PARTS = re.compile(r"([0-9]{1,2}|[A-Za-z])[\s\-\N{HYPHEN}-\N{EM DASH}]*([0-9]{1,2}|[A-Za-z])")


class Tile(str):
    """A tile and its square. It is its own name, so `Tile("c3") == "3C"`."""

    __slots__ = ("bit", "column", "neighbours", "row")

    column: int
    row: str
    bit: TileSet
    neighbours: TileSet

    def __new__(cls, spelling: str) -> Tile:
        if isinstance(spelling, str):
            if tile := _SPELLINGS.get(spelling):
                return tile
            parts = _TWO_PARTS.fullmatch(spelling.strip())
            if parts and (tile := _SPELLINGS.get("".join(parts.groups()).upper())):
                return tile
        raise Malformed(f"{quoted(spelling)} is not a tile; tiles run from 1A to 12I")

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("a tile cannot be changed")

    def __delattr__(self, name: str) -> NoReturn:
        raise AttributeError("a tile cannot be changed")

    def __reduce__(self) -> tuple[type[Tile], tuple[str]]:
        return Tile, (str(self),)

    @classmethod
    def __get_pydantic_core_schema__(cls, source: object, handler: object) -> dict[str, Any]:
        """Tell the codec that a tile is a string, read by this class."""
        return {
            "type": "function-after",
            "function": {"type": "no-info", "function": cls},
            "schema": {"type": "str"},
        }

    @classmethod
    def __get_pydantic_json_schema__(cls, schema: object, handler: Any) -> dict[str, Any]:
        if handler.mode == "serialization":
            return {"type": "string", "pattern": "^(1[0-2]|[1-9])[A-I]$", "examples": ["3C"]}
        return {"type": "string", "examples": ["3C", "3c", "3-C", "C3"]}


def _bit(column: int, row: str) -> TileSet:
    return 1 << (column - 1) * _STRIDE + ROWS.index(row)


EVERY_TILE: TileSet = sum(_bit(column, row) for column in COLUMNS for row in ROWS)


def touching(tiles: TileSet) -> TileSet:
    """The squares that share an edge with any of these."""
    return (tiles << 1 | tiles >> 1 | tiles << _STRIDE | tiles >> _STRIDE) & EVERY_TILE


def connected(seed: TileSet, among: TileSet) -> TileSet:
    """The seed, and every tile of `among` that is joined to it, however far."""
    while (grown := seed | touching(seed) & among) != seed:
        seed = grown
    return seed


def tile_set(tiles: Iterable[Tile]) -> TileSet:
    bits = 0
    for tile in tiles:
        bits |= tile.bit
    return bits


def tiles_in(tiles: TileSet) -> tuple[Tile, ...]:
    """The tiles of a set, by column and then row."""
    found = []
    while tiles:
        tile = _BY_BIT_LENGTH[tiles.bit_length()]
        found.append(tile)
        tiles ^= tile.bit
    found.reverse()
    return tuple(found)


def _make(column: int, row: str) -> Tile:
    tile, bit = str.__new__(Tile, f"{column}{row}"), _bit(column, row)
    facts = {"column": column, "row": row, "bit": bit, "neighbours": touching(bit)}
    for name, value in facts.items():
        object.__setattr__(tile, name, value)
    return tile


TILES: tuple[Tile, ...] = tuple(_make(column, row) for column in COLUMNS for row in ROWS)

_BY_BIT_LENGTH = {tile.bit.bit_length(): tile for tile in TILES}
_SPELLINGS = {name: tile for tile in TILES for name in (str(tile), f"{tile.row}{tile.column}")}
