"""Decisions. Each is a pure function from a game to a `Change`, or it raises `Refusal`."""
