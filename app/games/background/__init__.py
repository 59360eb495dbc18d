"""Changes that no player asks for: clocks that run out, and house bots' moves."""
