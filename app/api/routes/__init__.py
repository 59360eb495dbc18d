"""The HTTP routes."""

from app.api.routes import catalogue, health, lobby, play, players, table

ROUTERS = tuple(module.router for module in (players, catalogue, lobby, play, table, health))
