"""How `shark` tries a move: deal the unseen tiles, play on, and evaluate the position."""
