"""What `/metrics` reports."""

import os

from prometheus_client import REGISTRY, CollectorRegistry, Counter, Gauge, Histogram
from prometheus_client import generate_latest as _render
from prometheus_client.multiprocess import MultiProcessCollector

SHARED_FOLDER = "PROMETHEUS_MULTIPROC_DIR"
"""The variable that makes the workers of one server add up their figures."""

moves = Counter("boardroom_moves", "Moves committed, by who decided them.", ["by"])
games = Counter("boardroom_games", "Games that have reached each status.", ["status"])
refusals = Counter("boardroom_refusals", "Requests and socket messages refused.", ["code"])
searches = Counter(
    "boardroom_searches", "Searches by house bots. Unless `done`, `steady` moved.", ["outcome"]
)
requests = Histogram(
    "boardroom_request_seconds",
    "Time to answer an HTTP request.",
    ["operation"],
    buckets=(0.002, 0.005, 0.01, 0.025, 0.1, 0.5, 2, 5, 60),
)
commit_seconds = Histogram(
    "boardroom_commit_seconds",
    "Time for the database to commit a transaction of game changes.",
    buckets=(0.0005, 0.001, 0.002, 0.005, 0.01, 0.025, 0.1, 0.5, 2),
)
batch_size = Histogram(
    "boardroom_commit_batch_size",
    "Game changes in one transaction.",
    buckets=(1, 2, 4, 8, 16, 32, 64, 128),
)
sockets = Gauge("boardroom_sockets", "Sockets open.", multiprocess_mode="livesum")
games_followed = Gauge(
    "boardroom_games_followed", "Games with a socket or a long poll.", multiprocess_mode="livesum"
)
games_cached = Gauge("boardroom_games_cached", "Games in memory.", multiprocess_mode="livesum")


def render() -> bytes:
    if SHARED_FOLDER not in os.environ:
        return _render(REGISTRY)
    registry = CollectorRegistry()
    MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    return _render(registry)
