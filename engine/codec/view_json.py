"""The JSON of every viewer's `View` of one state, from parts that are each encoded once.

A part is found again by the facts that `engine.seat.view` lets that viewer see. A test holds the
result equal to encoding the `View`, and `docs/performance.md` has the gain.
"""

from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import starmap
from typing import Any

from engine.codec.output import template, to_json
from engine.seat import view_parts
from engine.seat.view import chains_seen, hand_seen, open_to_all, players_seen
from engine.seat.view_types import View
from engine.state import State

cached_json = lru_cache(maxsize=16_384, typed=True)(to_json)
"""For a hashable value that comes up again and again."""


def _json_of(make: Callable[..., Any]) -> Callable[..., bytes]:
    """A part's JSON by its facts, which are far quicker to hash than the part is."""
    return view_parts.cached(lambda *facts: to_json(make(*facts)))


def as_list(items: Iterable[bytes]) -> bytes:
    return b"[%b]" % b",".join(items)


_chain_json = _json_of(view_parts.chain)
_player_json = _json_of(view_parts.player)
_hand_tile_json = _json_of(view_parts.hand_tile)


@view_parts.cached
def _hand_json(*facts: Any) -> bytes:
    return as_list(starmap(_hand_tile_json, view_parts.tiles_of_hand(*facts)))


_VIEW = template(View, {})


class ViewJson:
    def __init__(self, state: State, latest: State) -> None:
        """`latest` is as for `past_view`."""
        self._state, self._latest = state, latest
        self._parts = {
            name.encode(): cached_json(part) for name, part in open_to_all(state).items()
        }
        self._parts[b"chains"] = as_list(starmap(_chain_json, chains_seen(state)))

    def of(self, seat: int | None) -> bytes:
        players = as_list(starmap(_player_json, players_seen(self._state, seat, self._latest)))
        hand = b"null" if seat is None else _hand_json(*hand_seen(self._state, seat))
        return _VIEW % {**self._parts, b"players": players, b"hand": hand}
