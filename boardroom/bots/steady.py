"""A rule-of-thumb player."""

from engine import Buy, Dispose, Found, Knowledge, Move, Place

_EFFECTS = {"found": 4, "lone": 0}


def steady(known: Knowledge) -> Move:
    """Found chains, buy where a majority is in reach, and cash in mergers."""
    return max(known.legal_moves, key=lambda move: _appeal(known, move))


def _lead(known: Knowledge, chain: str) -> int:
    held = [holding.shares[chain] for holding in known.holdings]
    return held.pop(known.seat) - max(held)


def _appeal(known: Knowledge, move: Move) -> float:
    if isinstance(move, Place):
        tile = next(entry for entry in known.view.hand or () if entry.tile == move.tile)
        return _EFFECTS.get(tile.effect, sum(_lead(known, chain) >= 0 for chain in tile.chains))
    if isinstance(move, Buy):
        contested = sum(2.5 - abs(_lead(known, chain)) / 2 for chain in move.shares)
        return contested + 100 * move.end_game
    if isinstance(move, Dispose):
        return move.sell + 0.9 * move.trade
    return _lead(known, move.chain) * (1 if isinstance(move, Found) else -1)
