"""Making a player's name fit to draw."""

import unicodedata
from collections.abc import Callable

from boardroom.wire.text import MAX_NAME, skeleton

# Controls, invisible marks such as those that turn text around, and halves of a surrogate pair.
_UNSEEN = ("Cc", "Cf", "Cs")
_JOINERS = "\N{ZERO WIDTH JOINER}\N{ZERO WIDTH NON-JOINER}"  # Emoji and Persian need these.
_NOT_IN_XML = "\ufffe\uffff"
_MOST_ACCENTS = 3
"""On one letter. A taller pile would reach into the line above."""


def one_line(name: str) -> str:
    """Of bounded length and height, and with nothing that XML forbids. Empty if it is blank."""
    kept, accents = "", 0
    for character in " ".join(name[: MAX_NAME + 1].split()):
        category = unicodedata.category(character)
        if character in _NOT_IN_XML or (category in _UNSEEN and character not in _JOINERS):
            continue
        if character not in _JOINERS:
            accents = accents + 1 if category.startswith("M") else 0
        if accents <= _MOST_ACCENTS:
            kept += character
    return kept.strip() if skeleton(kept) else ""


def cut_to_fit(text: str, width: float, width_of: Callable[[str], float]) -> str:
    if width_of(text) <= width:
        return text
    while text and width_of(text + "…") > width:
        text = text[:-1].rstrip()
    return text + "…"
