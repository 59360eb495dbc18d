"""Playing bots against each other offline. `docs/arena.md` is the manual."""
