"""Finding the records in a file: alone, one after another, or in an array."""

import gzip
import io
import json
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from engine import Malformed
from engine.internal import BadJson, decode_chunks, read_value

MAX_RECORD_CHARACTERS = 2_000_000

_GZIP = b"\x1f"  # No JSON starts with this byte, and a pipe promises only one byte to peek at.
_CHUNK_BYTES = 2**16
_TOO_LARGE = f"a record, with the space before it, may be {MAX_RECORD_CHARACTERS:,} characters long"
_GAP = r"[\s,:\N{ZERO WIDTH NO-BREAK SPACE}]*+"
_BETWEEN_VALUES = re.compile(_GAP)
_BETWEEN_DOCUMENTS = re.compile(rf"{_GAP}(?:\[{_GAP}\]{_GAP})*+")  # Empty arrays hold nothing.
_RECORD_LINE = re.compile(r'^\N{ZERO WIDTH NO-BREAK SPACE}?\{.*"format"', re.MULTILINE)
_FIELD = re.compile(r"(\w*)(?:\[(\d+)\])?")


@dataclass(frozen=True, slots=True)
class FileFault:
    """What is wrong, and on which line unless it is the whole file."""

    line: int | None
    reason: str


@dataclass(frozen=True, slots=True)
class JsonValue:
    """A JSON value, its text, and the line on which that starts."""

    line: int
    text: str
    value: Any

    def line_of(self, field: str) -> int:
        """The line of a field such as `moves[3].tile`, as near as a key and an index get."""
        path = _FIELD.match(field)
        if not path or not isinstance(self.value, dict) or path[1] not in self.value:
            return self.line
        members = _items(self.text, 0)
        pairs = zip(members, members, strict=True)
        place = next(place for (_, key), (place, _) in pairs if key == path[1])
        if path[2]:
            place, _ = list(_items(self.text, place))[int(path[2])]
        return self.line + self.text.count("\n", 0, place)


class _Window:
    """A place in a file's text, with at least `reach` characters after it unless the file ends."""

    def __init__(self, file: io.BufferedReader, reach: int) -> None:
        self.text, self.place, self.line = "", 0, 1
        self.passed = 0
        """How many characters of the file lie before the place."""
        self.at_end = False
        """The rest of the file is all in `text`."""
        self.damage: Malformed | None = None
        """Why the text ends early, if it does. What came before is still worth reading."""
        self._chunks, self._reach = _chunks_of(file), reach
        self.move_to(0)

    def line_at(self, place: int) -> int:
        return self.line + self.text.count("\n", self.place, place)

    def move_to(self, place: int) -> None:
        """Go forward. Places in `text` from before this call mean nothing after it."""
        self.passed += place - self.place
        self.line, self.place = self.line_at(place), place
        if not self.at_end and len(self.text) - place <= self._reach:
            self._refill()

    def _refill(self) -> None:
        parts = [self.text[self.place :]]
        size = len(parts[0])
        try:
            while size <= 2 * self._reach:
                parts.append(next(self._chunks))
                size += len(parts[-1])
        except StopIteration:
            self.at_end = True
        except (gzip.BadGzipFile, EOFError, zlib.error):
            self.at_end, self.damage = True, Malformed("the gzip data is damaged or cut short")
        except Malformed as error:
            self.at_end, self.damage = True, error
        self.text, self.place = "".join(parts), 0


def _chunks_of(file: io.BufferedReader) -> Iterator[str]:
    """Unzipped, decoded, and with every kind of line ending as a newline."""
    stream = gzip.GzipFile(fileobj=file) if file.peek(1).startswith(_GZIP) else file
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    yield from map(newlines.decode, decode_chunks(_lines_of(stream)))
    yield newlines.decode("", final=True)


def _lines_of(stream: io.BufferedIOBase) -> Iterator[bytes]:
    """Small pieces, so that a byte that is not text costs none of the lines before it."""
    yield stream.read(4)
    while data := stream.read1(_CHUNK_BYTES):
        yield from data.splitlines(keepends=True)


def values_in(file: io.BufferedReader) -> Iterator[JsonValue | FileFault]:
    """A fault ends the file, unless a later line plainly starts another record."""
    window, in_array, since = _Window(file, MAX_RECORD_CHARACTERS), False, 0
    while True:
        line, between = window.line, _BETWEEN_VALUES if in_array else _BETWEEN_DOCUMENTS
        window.move_to(_skip(window.text, window.place, between))
        text, start = window.text, window.place
        limit = start + MAX_RECORD_CHARACTERS - (window.passed - since)
        if start > limit:
            yield FileFault(line, _TOO_LARGE)
            return
        if start == len(text):
            break
        if text[start] == ("]" if in_array else "["):
            in_array, end = not in_array, start + 1
        else:
            outcome, resume = _read(window, limit)
            yield outcome
            if resume is None:
                return
            since, end = window.passed + resume - start, resume
        window.move_to(end)
    if window.damage:
        yield FileFault(None, str(window.damage))
    elif in_array:
        yield FileFault(line, "the file ends before its array is closed")


def _read(window: _Window, limit: int) -> tuple[JsonValue | FileFault, int | None]:
    """The value at the window's place, and the place from which to go on, if there is one."""
    text, start = window.text, window.place
    try:
        value, end = read_value(text, start)
    except Malformed as error:
        following = _RECORD_LINE.search(text, start + 1)
        resume = following.start() if following else None
        return _explain(error, window, limit, resume), resume
    if end > limit:
        return FileFault(window.line, _TOO_LARGE), None
    return JsonValue(window.line, text[start:end], value), end


def _explain(error: Malformed, window: _Window, limit: int, next_record: int | None) -> FileFault:
    if not isinstance(error, BadJson):
        return FileFault(window.line, str(error))
    text = window.text
    place = len(text) if error.cause == "unterminated string" else error.place
    if next_record is not None and place >= next_record - 1:
        return FileFault(window.line, "the record is cut short")
    if place > limit:
        return FileFault(window.line, _TOO_LARGE)
    if window.damage and next_record is None:
        return FileFault(None, str(window.damage))
    if _skip(text, place) == len(text):
        return FileFault(window.line, "the record is cut short")
    near = text[place : place + 20].partition("\n")[0]
    return FileFault(window.line_at(place), f"not valid JSON: {error.cause}, at {near!r}")


def _skip(text: str, start: int, between: re.Pattern[str] = _BETWEEN_VALUES) -> int:
    skipped = between.match(text, start)
    assert skipped
    return skipped.end()


def _items(text: str, start: int) -> Iterator[tuple[int, Any]]:
    """The places and values in a valid array. For an object, its keys and values in turn."""
    decoder, place = json.JSONDecoder(), _skip(text, start + 1)
    while text[place] not in "]}":
        value, end = decoder.raw_decode(text, place)
        yield place, value
        place = _skip(text, end)
