"""Judging the moves of a finished game."""
