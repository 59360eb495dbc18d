"""Running someone else's bot: loading it, asking it for moves, and catching its faults."""
