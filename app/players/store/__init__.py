"""The SQL for players, their tokens, and service keys."""

from app.players.store.players import PLAYER_CHANGED, PlayerStore

__all__ = ["PLAYER_CHANGED", "PlayerStore"]
