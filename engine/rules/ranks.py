"""Who finishes where."""

from collections.abc import Collection, Sequence

from engine.rules.teams import sides_left


def ranks(cash: Sequence[float], resigned: Collection[int], sides: int) -> list[int]:
    """By seat: 1 plus the number of seats on better sides.

    Sides are compared by their total cash, and those that resigned come after all others.
    """
    left = sides_left(sides, len(cash), resigned)
    merits = [(side in left, sum(cash[side::sides])) for side in range(sides)]
    by_seat = merits * (len(cash) // sides)
    return [1 + sum([other > merit for other in by_seat]) for merit in by_seat]
