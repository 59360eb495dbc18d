"""Giving standing orders, playing them, and dropping those that no longer fit. It is all pure."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from app.games.commands import play
from app.games.commands.outages import Outage
from app.games.game import Change, Game
from app.games.orders import Answer, OrderBook, SeatOrders, answer
from app.runtime.clock import Millis
from boardroom.wire.events import AnyEvent
from boardroom.wire.orders import NewOrders, OrderOutcome, Orders
from boardroom.wire.problems import Refusal
from engine.events import SharesBought, SharesDisposed, StepSkipped
from engine.internal import quoted

OUTCOMES_KEPT = 10


def give(
    game: Game,
    now: Millis,
    player: str,
    new: NewOrders,
    invite: str | None = None,
    request: tuple[str, str] | None = None,
) -> Change | None:
    """`request` is as in `SeatOrders`. Repeating it must not bring back an order that was used."""
    seat = game.own_seat(player, invite)
    own, standing = game.orders.of(seat), Orders(new.dispose or (), new.buy)
    if standing != Orders():
        play.check_in_play(game, seat)
        _check_chains(standing, game.setup.rules.chains)
    if request and own.request and request[0] == own.request[0]:
        if request != own.request:
            detail = "this Idempotency-Key came with a different body before; use a new key"
            raise Refusal("idempotency_key_reused", detail)
        return None
    if game.state and new.move_number not in (None, game.state.move_number):
        detail = f"the game awaits move {game.state.move_number}; read your orders again"
        raise Refusal("stale_move", detail)
    if standing == own.standing == Orders():
        return None
    own = own._replace(standing=standing, request=request or own.request)
    return Change(_with_orders(game, {**game.orders.by_seat, seat: own}), (), "player")


def play_order(game: Game, now: Millis, outages: Sequence[Outage] = ()) -> Change | None:
    """The move of the seat to act, if one of its orders answers the decision."""
    seat, state = game.to_act, game.state
    if not game.ordered_move or seat is None or state is None:
        return None
    own = game.orders.of(seat)
    used = answer(state, own.standing)
    assert used is not None
    assert used.move is not None
    player, number = game.seats[seat].player, state.move_number
    game = _with_orders(game, {**game.orders.by_seat, seat: _spent(own, used, number)})
    return play.players_move(game, now, player, number, used.move, outages=outages, by_order=True)


def without_unfit_orders(change: Change) -> Change:
    """Every change goes through this, so that no order outlives the decision that it was for."""
    game = change.game
    if not game.orders.by_seat or (state := game.state) is None:
        return change
    kept = {}
    for seat, own in game.orders.by_seat.items():
        if game.status != "playing" or seat in game.resigned:
            continue
        for event in change.events:
            if missed := _missed_at(event, seat, own.standing):
                own = _spent(own, missed, state.move_number)
        if seat == game.to_act and (found := answer(state, own.standing)) and not found.move:
            own = _spent(own, found, state.move_number)
        kept[seat] = own
    return change if kept == game.orders.by_seat else change._replace(game=_with_orders(game, kept))


def _missed_at(event: AnyEvent, seat: int, orders: Orders) -> Answer | None:
    """If the event shows that a decision has gone by without the order that was given for it."""
    match event:
        case StepSkipped(step="buy") if event.seat == seat and orders.buy:
            return Answer("buy_skipped")
        case SharesBought() if event.seat == seat and orders.buy:
            return Answer("overtaken")
        case SharesDisposed(chain=chain) if event.seat == seat:
            has_order = any(order.chain == chain for order in orders.dispose)
            return Answer("overtaken", chain) if has_order else None
    return None


def _spent(own: SeatOrders, found: Answer, move_number: int) -> SeatOrders:
    """All of a chain's orders go together. One that stayed would act on a later chain of that
    name, which its player never saw."""
    if found.chain:
        others = tuple(order for order in own.standing.dispose if order.chain != found.chain)
        standing = replace(own.standing, dispose=others)
    else:
        standing = replace(own.standing, buy=None)
    outcome = OrderOutcome(move_number, found.fate, found.chain, found.move)
    return own._replace(standing=standing, outcomes=(*own.outcomes, outcome)[-OUTCOMES_KEPT:])


def _with_orders(game: Game, by_seat: Mapping[int, SeatOrders]) -> Game:
    return game._replace(orders=OrderBook(game.orders.version + 1, by_seat))


def _check_chains(orders: Orders, chains: Sequence[str]) -> None:
    named: dict[str, str | None] = {}
    for n, order in enumerate(orders.dispose):
        named |= {f"dispose[{n}].chain": order.chain, f"dispose[{n}].survivor": order.survivor}
        if order.survivor == order.chain:
            raise Refusal.invalid(f"dispose[{n}].survivor", "must not be the chain itself")
    for n, share in enumerate(orders.buy.shares if orders.buy else ()):
        named[f"buy.shares[{n}]"] = share
    for field, chain in named.items():
        if chain is not None and chain not in chains:
            reason = f"{quoted(chain)} is not a chain of this game; use one of {', '.join(chains)}"
            raise Refusal.invalid(field, reason)
