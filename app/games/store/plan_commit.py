"""Turning a decided change into what the store must write."""

from dataclasses import replace
from functools import partial

from app.db.notices import Notice
from app.games.commands.deadlines import Patience, due_at
from app.games.game import Change, Game
from app.games.store.format import change_row, setup_json
from app.games.store.rows import (
    ARCHIVE,
    GAME_CHANGED,
    LOBBY_CHANGED,
    SEAT_TAKEN,
    Commit,
    Effects,
    Opening,
    Outcome,
)
from app.jobs.store import Job
from app.players.ratings import rate
from boardroom.wire.table_events import Chat


def commit_for(
    before: Game | None,
    change: Change,
    patience: Patience,
    most_open_games: float,
    request_key: str | None = None,
) -> Commit:
    game = change.game
    to_act = None if game.to_act is None or game.bot_to_act else game.seats[game.to_act].player
    effects = None
    if before is None or not _is_plain(before, change):
        effects = _effects(before, change, most_open_games, request_key)
        if before and before.is_open and not game.is_open:
            effects = replace(
                effects, jobs=[Job(ARCHIVE, game.id, game.changed_at + patience.over)]
            )
    return Commit(
        before.seq if before else 0, to_act, due_at(game, patience), change_row(change), effects
    )


def pool_of(ruleset: str, seats: int) -> str:
    return f"{ruleset}/{seats}"


def _is_plain(before: Game, change: Change) -> bool:
    """Whether it touches only the game's own row and its log, and so can join a batch."""
    game = change.game
    return (
        before.status == game.status != "waiting"
        and before.resigned == game.resigned
        and type(change.events[0]) is not Chat
    )


def _effects(
    before: Game | None, change: Change, most_open_games: float, request_key: str | None
) -> Effects:
    game, first = change.game, change.events[0]
    seats = _seated(game)
    joiner = next(iter(seats.keys() - (_seated(before) if before else ())), None)
    chat = (first.player, first.text) if type(first) is Chat and first.text else None
    was_waiting = before.status == "waiting" if before else game.status == "waiting"
    notices: list[Notice] = [(GAME_CHANGED, game.id, str(game.seq))]
    if joiner:
        notices.append((SEAT_TAKEN, game.id, joiner))
    if was_waiting and game.setup.visibility == "public" and not chat:
        notices.append((LOBBY_CHANGED,))
    just_finished = before is not None and before.status != game.status == "finished"
    return Effects(
        status=game.status,
        seats=seats,
        notices=notices,
        opening=None if before else _opening(game, request_key),
        joiner=joiner,
        most_open_games=most_open_games,
        chat=chat,
        outcome=_outcome(game) if just_finished else None,
    )


def _seated(game: Game) -> dict[str, bool]:
    return {
        seat.player: number in game.resigned
        for number, seat in enumerate(game.seats)
        if not seat.held and not seat.house_bot
    }


def _opening(game: Game, request_key: str | None) -> Opening:
    setup = game.setup
    pool = pool_of(setup.rules.id, game.seat_count) if setup.matchmade else None
    return Opening(
        setup.rules.id, setup.visibility, setup.move_seconds, pool, request_key, setup_json(setup)
    )


def _outcome(game: Game) -> Outcome | None:
    """A private game leaves no trace in a profile."""
    if game.setup.visibility == "private" or not game.state or not game.state.result:
        return None
    ranks = {
        game.seats[standing.seat].player: standing.rank
        for standing in game.state.result.standings
        if not game.seats[standing.seat].house_bot
    }
    won = {player: rank == 1 for player, rank in ranks.items()}
    return Outcome(won, partial(rate, ranks) if game.setup.rated else None)
