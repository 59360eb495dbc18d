"""What keeps a slow game going: standing orders, pauses, and coming back to a seat."""

from fastapi import Response

from app.games import examples
from app.games.routes.parameters import GAME, SEATED, IdempotencyKey, Invite
from app.games.service import GameService
from app.games.standing_orders import StandingOrders
from app.http.body import Body
from app.http.responses import answer
from app.http.routing import NO_CONTENT, Answer, Routes, Service
from app.players.auth import Player
from boardroom.wire.game_requests import PauseRequest
from boardroom.wire.orders import NewOrders, OrderOutcomes, Orders

routes = Routes(
    "slow games", "Standing orders, pauses, and coming back to a seat.", "/v1/games/{game_id}"
)

_IN_PLAY = (*SEATED, "game_not_playing", "not_your_turn")
_ORDERS = Answer(Orders, examples.orders)

Games = Service[GameService]
Book = Service[StandingOrders]


@routes.put(
    "/orders",
    "setOrders",
    _ORDERS,
    problems=[*_IN_PLAY, "stale_move", "idempotency_key_reused"],
    example=examples.ORDERS,
)
async def give_standing_orders(
    game_id: str,
    orders: Book,
    caller: Player,
    new: Body[NewOrders],
    invite: Invite = None,
    key: IdempotencyKey = None,
) -> Response:
    """Replace your orders in this game. No one else can learn of them.

    Each is used once, as your own move, as soon as its decision comes. That may be now, so a
    request that is sent again needs the same `Idempotency-Key`, or it could order a second time.
    """
    return answer(await orders.give(caller, game_id, new, invite, key or None))


@routes.get("/orders", "getOrders", _ORDERS, problems=SEATED)
async def read_your_orders(
    game_id: str, orders: Book, caller: Player, invite: Invite = None
) -> Response:
    """Those that have been neither used nor dropped."""
    return answer((await orders.read(caller, game_id, invite)).standing)


@routes.delete("/orders", "deleteOrders", NO_CONTENT, problems=SEATED)
async def withdraw_your_orders(
    game_id: str, orders: Book, caller: Player, invite: Invite = None
) -> Response:
    """Withdraw all your orders in this game, if you have any."""
    await orders.give(caller, game_id, NewOrders(), invite)
    return Response(status_code=204)


@routes.get(
    "/orders/outcomes",
    "listOrderOutcomes",
    Answer(OrderOutcomes, examples.order_outcomes),
    problems=SEATED,
)
async def read_what_your_orders_did(
    game_id: str, orders: Book, caller: Player, invite: Invite = None
) -> Response:
    """The last ten times that an order of yours was used or dropped, until the game ends."""
    return answer(OrderOutcomes((await orders.read(caller, game_id, invite)).outcomes))


@routes.post(
    "/pause", "pauseGame", GAME, problems=[*_IN_PLAY, "cannot_pause"], example={"seconds": 3600}
)
async def ask_for_a_pause(
    game_id: str, games: Games, caller: Player, pause: Body[PauseRequest], invite: Invite = None
) -> Response:
    """The game stops once every player who has not resigned has asked, for the shortest time that
    they asked. A request lapses at the next turn."""
    return answer((await games.pause(caller, game_id, pause.seconds, invite)).game_json(caller.id))


@routes.post("/resume", "resumeGame", GAME, problems=_IN_PLAY)
async def ask_to_resume(
    game_id: str, games: Games, caller: Player, invite: Invite = None
) -> Response:
    """A pause ends early once every player who has not resigned has asked.

    Before a pause has begun, this withdraws your request for it.
    """
    return answer((await games.resume(caller, game_id, invite)).game_json(caller.id))


@routes.post(
    "/return",
    "returnToGame",
    GAME,
    problems=[*SEATED, "game_not_playing", "cannot_return", "too_many_games"],
)
async def take_your_seat_back(
    game_id: str, games: Games, caller: Player, invite: Invite = None
) -> Response:
    """Take back a seat that the clock resigned, if it is among the Game's `may_return`."""
    return answer((await games.come_back(caller, game_id, invite)).game_json(caller.id))
