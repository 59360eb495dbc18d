"""The HTTP routes."""

from app.games.routes import catalogue, lobby, play, table
from app.players import routes as players
from app.server import health

ROUTERS = tuple(module.router for module in (players, catalogue, lobby, play, table, health))
