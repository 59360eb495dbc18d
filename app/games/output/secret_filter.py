"""The filter of secrets: what each viewer may know of a game. It does nothing else.

All that leaves the server about a game's hands, holdings, deck, invite, orders and chat comes from
here.
`seat` is the viewer's, or None for a spectator. Whether someone may know of a private game at all
is for `Game.visible_to` to say.
"""

from dataclasses import replace

import engine
from app.games.game import Game, Stamped, to_watch
from app.games.orders import SeatOrders
from boardroom.wire.events import AnyEvent
from boardroom.wire.problems import Refusal
from boardroom.wire.table_events import CHATS, TableEvent
from engine.internal import ViewJson, is_kept_from, moves_for, past_view


def view_for(game: Game, seat: int | None, latest: Game) -> engine.View | None:
    """`latest` is the game as it stands now, which `game` may be an earlier position of."""
    return game.state and past_view(game.state, seat, latest.state or game.state)


def view_json_for(game: Game, latest: Game) -> ViewJson | None:
    """Its `of(seat)` is the JSON of `view_for`."""
    return game.state and ViewJson(game.state, latest.state or game.state)


def legal_moves_for(game: Game, seat: int | None) -> tuple[engine.Move, ...]:
    state = game.state
    if state is None or game.status != "playing" or game.paused_until or seat in state.resigned:
        return ()
    return moves_for(state, seat)


def previews_for(game: Game, seat: int | None) -> tuple[engine.Preview, ...]:
    return engine.previews(game.state) if game.state and legal_moves_for(game, seat) else ()


def invite_for(game: Game, seat: int | None, *, organiser: bool = False) -> str | None:
    return game.setup.invite if seat is not None or organiser else None


def watch_invite_for(game: Game, seat: int | None, *, organiser: bool = False) -> str | None:
    invite = invite_for(game, seat, organiser=organiser)
    return invite and to_watch(invite)


def orders_for(game: Game, seat: int | None) -> SeatOrders:
    return SeatOrders() if seat is None else game.orders.of(seat)


def has_a_secret(event: AnyEvent) -> bool:
    return isinstance(event, CHATS) or is_kept_from(event, None)


def may_know_secret(event: AnyEvent, change: Stamped, player: str, latest: Game) -> bool:
    """This goes by who has which seat now. The rest get the event `without_its_secret`."""
    if isinstance(event, CHATS):
        return latest.takes_part_in_chat(player) and player not in change.blockers
    return not is_kept_from(event, latest.seat_of(player))


def without_its_secret(event: AnyEvent) -> AnyEvent:
    if not isinstance(event, TableEvent):
        return engine.event_view(event, None)
    return replace(event, text=None) if isinstance(event, CHATS) else event


def check_has_no_secrets(game: Game) -> None:
    """Before giving out a game's deck or holdings. An aborted game keeps its secrets for ever."""
    if game.status != "finished":
        advice = "; ask again once it is finished" if game.is_open else ", so it has no result"
        raise Refusal("game_not_finished", f"this game is {game.status}{advice}")
