"""JSON for the engine's types, in both directions. Only this package knows pydantic."""
