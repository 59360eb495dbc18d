"""What a seat knows, from what the API tells it."""

from collections.abc import Iterable
from dataclasses import replace

import engine
from boardroom.client.errors import ClientError
from boardroom.wire.events import Entry
from boardroom.wire.games import Game


def knowledge_of(game: Game, entries: Iterable[Entry]) -> engine.Knowledge:
    """The same value as `engine.knowledge` gives. `entries` start at the game's first event."""
    if game.you is None:
        raise ClientError("not_a_player", "you have no seat in this game")
    if (view := game.state) is None:
        raise ClientError("game_not_playing", "this game has not started")
    # A ruleset is only data, so a game shows all there is to one that a later server adds.
    name = known.name if (known := engine.RULESETS.get(game.ruleset)) else game.ruleset
    rules = engine.Rules(game.ruleset, name, tuple(c.id for c in view.chains), game.options)
    events = (entry.event for entry in entries if entry.stamp.seq <= game.seq)
    tally = engine.Tally.start(rules, len(view.players)).after(events)
    seen = view if view.result else _as_seen_then(view, game)
    return tally.knowledge(game.you, seen, game.legal_moves)


def _as_seen_then(view: engine.View, game: Game) -> engine.View:
    """Once a game is over, the server shows its past positions with no secrets."""
    face_down = game.options.holdings == "hidden"
    players = tuple(
        replace(player, hand=None, cash=None, shares=None)
        if face_down and player.seat != game.you
        else replace(player, hand=None)
        for player in view.players
    )
    return replace(view, players=players)
