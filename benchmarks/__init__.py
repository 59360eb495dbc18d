"""Measurements. See `docs/performance.md`."""
