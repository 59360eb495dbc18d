"""What a picture is made of, whatever its format. Lengths are in pixels, colours are `#rrggbb`."""

from dataclasses import dataclass
from typing import Literal, TypeAlias


@dataclass(frozen=True, slots=True)
class Box:
    x: int
    y: int
    width: int
    height: int
    colour: str
    radius: int = 0


@dataclass(frozen=True, slots=True)
class Text:
    """One line of the server's own words. `y` is its baseline."""

    x: int
    y: int
    words: str
    size: int
    colour: str
    anchor: Literal["start", "middle", "end"] = "start"
    bold: bool = False


@dataclass(frozen=True, slots=True)
class Name:
    """A player's own text, which may hold anything. It is drawn in bold, cut to fit `width`."""

    x: int
    y: int
    words: str
    size: int
    colour: str
    width: int
    fallback: str
    """Shown if nothing of it can be."""


Shape: TypeAlias = Box | Text | Name


@dataclass(frozen=True, slots=True)
class Drawing:
    width: int
    height: int
    title: str
    """For those who cannot see it."""
    shapes: tuple[Shape, ...]
    """From the back to the front."""
