"""Tournaments: rounds of games that are paired, seated and scored by the server."""
