"""Every feature's routes, in the order in which the API's docs list them."""

from app.games.routes import catalogue, lobby, play, table
from app.players import routes as players
from app.server import health

ROUTES = tuple(module.routes for module in (players, catalogue, lobby, play, table, health))
