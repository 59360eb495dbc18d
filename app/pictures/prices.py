"""A card for each chain: its price, its size, and the shares left in the bank."""

from collections.abc import Iterator

from app.pictures.colours import CARD, GOLD, INK, SOFT_INK, ink_on
from app.pictures.shapes import Box, Shape, Text
from boardroom.wire.rulesets import Ruleset
from engine import View

HEIGHT = 92
_GAP, _BAND = 8, 32


def prices(
    left: int, top: int, width: int, ruleset: Ruleset, state: View | None
) -> Iterator[Shape]:
    step = (width + _GAP) // len(ruleset.chains)
    card = step - _GAP
    for index, chain in enumerate(ruleset.chains):
        x, seen = left + index * step, state.chains[index] if state else None
        yield Box(x, top, card, HEIGHT, CARD, 8)
        yield Box(x, top, card, _BAND, chain.colour, 8)
        yield Text(x + 10, top + 23, chain.name, 20, ink_on(chain.colour), bold=True)
        if seen and seen.price:
            yield Text(x + 10, top + 61, f"${seen.price:,}", 24, INK, bold=True)
            yield Text(x + 10, top + 83, f"{seen.size} tiles", 17, SOFT_INK)
            if seen.safe:
                yield Text(x + card - 10, top + 60, "safe", 17, GOLD, "end")
        else:
            yield Text(x + 10, top + 59, "not on board", 17, SOFT_INK)
        available = seen.available if seen else ruleset.shares_per_chain
        yield Text(x + card - 10, top + 83, f"{available} left", 17, SOFT_INK, "end")
