"""A run of similar lines of JSON, each told by how it differs from the last.

A line is cut after each comma. Its difference has a character for the place of each piece that
changed, and then a step for each: `=` and the new text, `+` and what a number gained, or `^` and
the bits that flipped in a set of tiles.
"""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from contextlib import suppress
from itertools import zip_longest

_FIRST_PLACE = ord("0")
_PUNCTUATION = '[]",'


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
