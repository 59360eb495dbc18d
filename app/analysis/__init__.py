"""Analysing finished games."""
