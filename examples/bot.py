from engine import Buy, Knowledge, Move


def choose(known: Knowledge) -> Move:
    """Buy more of the chains that I hold. Otherwise, make the first legal move."""
    held = known.holdings[known.seat].shares
    if buys := [move for move in known.legal_moves if isinstance(move, Buy)]:
        return max(buys, key=lambda buy: sum(1 + held[chain] for chain in buy.shares))
    return known.legal_moves[0]
