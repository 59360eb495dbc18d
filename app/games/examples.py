"""Examples for the API's docs. They come from playing a game, so they cannot go stale."""

import json
from dataclasses import replace
from functools import cache
from random import Random
from typing import Any

import engine
from app.games.commands import create, play, seating
from app.games.game import Change, Game
from app.games.output.update import Update
from app.players.examples import ADA, BOT
from app.players.tokens import Caller
from app.runtime.clock import as_datetime
from boardroom.wire import games as wire
from boardroom.wire.game_requests import NewGame
from boardroom.wire.orders import BuyOrder, DisposeOrder, OrderOutcome, OrderOutcomes, Orders
from boardroom.wire.players import HouseBot, HouseBots
from boardroom.wire.presence import Presence, SeatPresence
from boardroom.wire.ratings import GameRatings, RatingChange, RatingHistory, SeatRating
from boardroom.wire.rulesets import Ruleset, Rulesets, describe

NOW = 1_767_225_600_000
GAME_ID = "06474846204000c0ffee1234"
MOVE = {"move_number": 12, "move": {"type": "place", "tile": "3C"}}
ORDERS = {"dispose": [{"chain": "toro", "do": "sell"}], "buy": {"shares": ["amore"]}}


def ruleset() -> Ruleset:
    return describe(engine.RULESETS["mergers"])


def rulesets() -> Rulesets:
    return Rulesets((ruleset(),))


def house_bots() -> HouseBots:
    return HouseBots((HouseBot("random", "Makes any legal move."),))


def game() -> Any:
    return move_result()["game"]


def move_result() -> dict[str, Any]:
    return _seen_by_ada(_founding())


def event_page() -> dict[str, Any]:
    return {"events": move_result()["events"], "has_more": False}


def chat() -> Any:
    return _seen_by_ada(play.say(_founding().game, NOW, ADA.id, "Good luck!"))["events"][0]


def orders() -> Orders:
    return Orders((DisposeOrder("toro", "sell"),), BuyOrder(("amore",)))


def order_outcomes() -> OrderOutcomes:
    return OrderOutcomes((OrderOutcome(41, "used", "toro", engine.Dispose(sell=3)),))


def presence() -> Presence:
    return Presence((SeatPresence(0, True), SeatPresence(1, False)))


def game_ratings() -> GameRatings:
    return GameRatings((SeatRating(0, 1000, 1138), SeatRating(1, 1000, 927)))


def rating_history() -> RatingHistory:
    return RatingHistory((RatingChange(GAME_ID, as_datetime(NOW), 1000, 1138),), None)


def game_page() -> wire.GamePage:
    waiting, _ = _whole_game()
    return wire.GamePage((Update(waiting).summary_for(None),), None)


def record() -> dict[str, Any]:
    waiting, changes = _whole_game()
    moves, seats = tuple(c.move for c in changes if c.move), tuple(c.mover for c in changes)
    setup = waiting.setup
    return engine.dump_record(
        engine.Record(
            setup.rules, 2, setup.deck, 0, moves, seats, (), setup.deck_salt, setup.deck_hash
        )
    )


def net_worth() -> wire.NetWorth:
    _, changes = _whole_game()
    end = changes[-1].game.state
    assert end is not None
    first = wire.TurnWorth(0, end.turn_order[0], (6000, 6000))
    return wire.NetWorth((first, wire.TurnWorth(end.move_number, None, engine.net_worth(end))))


@cache
def _whole_game() -> tuple[Game, list[Change]]:
    """A game as it waited for its second player, and the change that each of its moves made."""
    chance = Random(3)
    deck, salt = engine.shuffled_deck(chance), "0123456789abcdef" * 2
    ada, bot = (Caller(player, False, "", 0) for player in (ADA, BOT))
    created = create.new_game(NewGame(2, deck=deck), ada, NOW).game
    setup = replace(created.setup, deck_salt=salt, deck_hash=engine.deck_hash(deck, salt))
    waiting = created._replace(id=GAME_ID, setup=replace(setup, fixed_deck=False))

    change, made = seating.join(waiting, NOW, bot), list[Change]()
    while change and (state := change.game.state) and not state.result:
        move = chance.choice(engine.legal_moves(state))
        made.append(change := play.make_move(change.game, NOW, move, "player"))
    return waiting, made


def _founding() -> Change:
    _, changes = _whole_game()
    return next(c for c in changes if isinstance(c.move, engine.Found) and c.mover == 0)


def _seen_by_ada(change: Change) -> dict[str, Any]:
    seen: dict[str, Any] = json.loads(Update(change.game, [change.stamped()]).move_result(ADA.id))
    return seen
