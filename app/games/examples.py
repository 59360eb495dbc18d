"""Examples for the documents. Those of games come from playing one, so they cannot go stale."""

import json
from dataclasses import replace
from functools import cache
from random import Random
from typing import Any

import engine
from app.games.commands import create, play, seating
from app.games.game import Change
from app.games.output.update import Update
from app.games.store.format import entries_of
from app.players.tokens import Caller
from app.runtime.clock import as_datetime
from app.server.health import Health
from boardroom.wire import games, messages, players, rulesets
from boardroom.wire.games import NewGame
from boardroom.wire.problems import Refusal

_NOW = 1_767_225_600_000
_GAME = "06474846204000c0ffee1234"
_ADA = players.Player("5ad0c3b1e2f4a697", "ada", "human")
_BOT = players.Player("b07a11ce5d2e9f40", "my-bot", "bot")
_TOKEN = "br_EXAMPLE"
_MOVE = {"type": "place", "tile": "3C"}
_LOG_IN = {"username": "ada", "password": "correct horse battery"}


@cache
def examples() -> dict[str, Any]:
    """By the name of their schema."""
    return {**_requests(), **engine.dump(_about_players() | _about_a_game())}


def _requests() -> dict[str, Any]:
    return {
        "NewPlayer": {"name": "ada"},
        "MeUpdate": _LOG_IN,
        "LogIn": _LOG_IN,
        "NewGame": {"seats": 3, "ruleset": "classic", "bots": ["steady", "random"]},
        "MatchRequest": {"seats": 4},
        "NewBot": {"name": "steady"},
        "NewChat": {"text": "Good luck!"},
        "MoveRequest": {"move_number": 12, "move": _MOVE},
        "AuthMessage": {"type": "auth", "token": _TOKEN},
        "MoveMessage": {
            "type": "move",
            "id": "r1",
            "game": _GAME,
            "move_number": 12,
            "move": _MOVE,
        },
        "WatchMessage": {"type": "watch", "id": "r2", "game": _GAME, "after": 17},
        "UnwatchMessage": {"type": "unwatch", "id": "r3", "game": _GAME},
        "WatchLobbyMessage": {"type": "watch_lobby", "id": "r4"},
        "UnwatchLobbyMessage": {"type": "unwatch_lobby", "id": "r5"},
        "PingMessage": {"type": "ping"},
    }


def _about_players() -> dict[str, Any]:
    figures = (_ADA.id, _ADA.name, _ADA.kind, 1240, 12, 31, 9)
    mergers = rulesets.describe(engine.RULESETS["mergers"])
    stale = Refusal("stale_move", "the game awaits move 13, not 12; read it again")
    shown = (
        players.SignedUp(_ADA.id, _ADA.name, _ADA.kind, _TOKEN),
        players.Profile(*figures),
        players.Me(*figures, "ada"),
        players.Token(_TOKEN),
        players.Leaderboard((players.Profile(*figures),), None),
        players.HouseBots((players.HouseBot("random", "Makes any legal move."),)),
        mergers,
        rulesets.Rulesets((mergers,)),
        Health(),
        messages.HelloMessage(_ADA, (_GAME,)),
        messages.AckMessage("r1"),
        messages.ErrorMessage("r1", stale.problem),
        messages.PongMessage(as_datetime(_NOW)),
    )
    return {type(example).__name__: example for example in shown}


def _about_a_game() -> dict[str, Any]:
    chance = Random(3)
    deck, salt = engine.shuffled_deck(chance), "0123456789abcdef" * 2
    ada, bot = (Caller(player, False, "", 0) for player in (_ADA, _BOT))
    created = create.new_game(NewGame(2, deck=deck), ada, _NOW).game
    setup = replace(created.setup, deck_salt=salt, deck_hash=engine.deck_hash(deck, salt))
    waiting = created._replace(id=_GAME, setup=replace(setup, fixed_deck=False))

    change, made = seating.join(waiting, _NOW, bot), list[Change]()
    while change and (state := change.game.state) and not state.result:
        move = chance.choice(engine.legal_moves(state))
        made.append(change := play.make_move(change.game, _NOW, move, "player", timeouts=0))
    founding = next(c for c in made if isinstance(c.move, engine.Found) and c.mover == 0)
    end = made[-1].game.state
    assert end is not None

    news = _seen_by_ada(founding)
    moves, seats = tuple(c.move for c in made if c.move), tuple(c.mover for c in made)
    record = engine.Record(setup.rules, 2, deck, 0, moves, seats, (), salt, setup.deck_hash)
    worth = (
        games.TurnWorth(0, end.turn_order[0], (6000, 6000)),
        games.TurnWorth(end.move_number, None, engine.net_worth(end)),
    )
    lobby = (Update(waiting).summary_for(None),)
    return {
        "Game": news["game"],
        "MoveResult": news,
        "GameMessage": {"type": "game", **news},
        "EventPage": {"events": news["events"], "has_more": False},
        "Chat": _seen_by_ada(play.say(founding.game, _NOW, _ADA.id, "Good luck!"))["events"][0],
        "GamePage": games.GamePage(lobby, None),
        "LobbyMessage": messages.LobbyMessage(lobby),
        "Record": engine.dump_record(record),
        "NetWorth": games.NetWorth(worth),
    }


def _seen_by_ada(change: Change) -> dict[str, Any]:
    update = Update(change.game, entries_of(change))
    events = json.loads(b"[%s]" % update.events_json(_ADA.id))
    return {"game": json.loads(update.game_json(_ADA.id)), "events": events}
