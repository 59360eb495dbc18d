"""The text of a file of any size, a stretch at a time."""

import codecs
import gzip
import io
import json
import zlib
from collections.abc import Iterator

from engine import Malformed

_GZIP = b"\x1f"  # No JSON starts with it, and a pipe promises only one byte to peek at.
_CHUNK_BYTES = 2**16


class Window:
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
        self.text, self.place = "".join(parts), 0


def _chunks_of(file: io.BufferedReader) -> Iterator[str]:
    """Unzipped, decoded, and with every kind of line ending as a newline."""
    stream = gzip.GzipFile(fileobj=file) if file.peek(1).startswith(_GZIP) else file
    data = stream.read(4)
    # A record is ASCII wherever it matters, so a note in some old code page does no harm.
    letters = codecs.getincrementaldecoder(json.detect_encoding(data))(errors="replace")
    decoder = io.IncrementalNewlineDecoder(letters, translate=True)
    while data:
        yield decoder.decode(data)
        data = stream.read1(_CHUNK_BYTES)
    yield decoder.decode(b"", final=True)
