"""Keeping a bot online. `play` is the way in."""
