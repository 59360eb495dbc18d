"""Who finishes where."""

from collections.abc import Collection, Sequence


def ranks(cash: Sequence[int], resigned: Collection[int]) -> list[int]:
    """By seat, from 1. Equal cash shares a rank, and seats that resigned come after all others."""
    merits = [(seat not in resigned, dollars) for seat, dollars in enumerate(cash)]
    return [1 + sum([other > merit for other in merits]) for merit in merits]
