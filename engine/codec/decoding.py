"""Turning the bytes of a file or a request into text."""

import codecs
import json
from collections.abc import Iterable, Iterator
from itertools import chain

from engine.errors import Malformed


def decode_text(data: bytes) -> str:
    return "".join(decode_chunks([data]))


def decode_chunks(chunks: Iterable[bytes]) -> Iterator[str]:
    """Decode as `json.loads` does: UTF-8, or UTF-16 or UTF-32 if the first four bytes show that.

    The first chunk must hold those four bytes. Raises `Malformed` for a byte that is not text.
    """
    rest = filter(None, chunks)
    first, size = next(rest, b""), 0
    decoder = codecs.getincrementaldecoder(json.detect_encoding(first))()
    for chunk in chain([first], rest, [b""]):
        size += len(chunk)
        try:
            yield decoder.decode(chunk, final=not chunk)
        except UnicodeDecodeError as error:
            place = size - len(error.object) + error.start
            raise Malformed(f"byte {place} is not valid text; save it as UTF-8") from None
