"""Events are immutable, so those that recur are made once. `docs/performance.md` has the gain."""

from functools import lru_cache

from engine import events

_cached = lru_cache(maxsize=8192)

transfer = _cached(events.Transfer)
turn_started = _cached(events.TurnStarted)
step_skipped = _cached(events.StepSkipped)
tile_placed = _cached(events.TilePlaced)
survivor_chosen = _cached(events.SurvivorChosen)
defunct_chosen = _cached(events.DefunctChosen)
