"""The order of a turn's steps, skipping those that need no move."""

from engine.turn import event_cache
from engine.turn.draft import Draft
from engine.turn.draw import refill_hands
from engine.turn.scoring import end_game


def start_turn(game: Draft, seat: int) -> None:
    game.turn = game.to_act = seat
    game.events.append(event_cache.turn_started(seat))
    if game.hands[seat] & ~game.board.unplayable(game.loose):
        game.phase = "place"
    else:
        game.idle_turns += 1
        game.events.append(event_cache.step_skipped(seat, "place"))
        start_buying(game)


def start_buying(game: Draft) -> None:
    if game.board.can_end_game or _can_buy(game):
        game.phase, game.to_act = "buy", game.turn
    else:
        game.events.append(event_cache.step_skipped(game.turn, "buy"))
        end_turn(game)


def end_turn(game: Draft) -> None:
    order = game.turn_order
    if any(game.hands):
        if game.idle_turns >= len(order):
            return end_game(game, "stalemate")
        refill_hands(game)
    if not any(game.hands):
        return end_game(game, "tiles_exhausted")
    return start_turn(game, order[(order.index(game.turn) + 1) % len(order)])


def _can_buy(game: Draft) -> bool:
    cash, bank = game.cash[game.turn], game.bank
    return any(0 < price <= cash and bank[chain] for chain, price in enumerate(game.board.prices))
