"""Bots. A bot is a function from an `engine.Knowledge` to one of its legal moves."""
