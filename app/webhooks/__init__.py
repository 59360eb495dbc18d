"""Telling an outside backend what happens, by signed requests."""
