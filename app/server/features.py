"""Every feature's routes, in the order in which the API's docs list them."""

from app.games.routes import catalogue, lobby, play, ratings, table
from app.pictures import routes as pictures
from app.server import attendance, health, jobs, site

_OF_GAMES = tuple(module.routes for module in (catalogue, lobby, play, table, ratings, pictures))

ROUTES = (
    *site.ROUTES,
    *_OF_GAMES,
    *attendance.ROUTES,
    *site.ADMIN_ROUTES,
    *jobs.ROUTES,
    health.routes,
)
