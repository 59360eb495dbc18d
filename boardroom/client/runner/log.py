"""What the runner tells a bot's author."""

import logging
from collections.abc import Mapping, Sequence
from logging import ERROR, INFO, WARNING
from pathlib import Path

from boardroom.client.errors import ClientError
from boardroom.client.runner.outcome import Outcome, is_in_play
from boardroom.hosting.faults import BotFault, position
from boardroom.safe_text import printable
from boardroom.wire.events import Entry
from boardroom.wire.games import Game
from boardroom.wire.players import Player
from boardroom.wire.table_events import ClockExpired, DeclineReason
from boardroom.wire.tournaments import EntrantStanding, Tournament
from engine import Knowledge

logger = logging.getLogger("boardroom.client")

_ENDINGS = {
    "aborted": "aborted, with no result",
    "resigned": "the seat has been resigned, and a house bot plays it on",
    "unseated": "the seat is gone",
}
_REASONS: Mapping[DeclineReason, str] = {
    "busy": "the bot has all the games that it plays at once",
    "too_many_with_host": "the bot has enough games with its host",
    "no_clock": "it has no clock, so it might never end",
    "too_fast": "its clock is shorter than the bot takes",
    "too_slow": "its clock or its bank is longer than the bot takes",
    "ruleset": "the bot does not take its ruleset",
    "table_size": "the bot does not take tables of its size",
    "not_started": "it has not started in time",
    "stopping": "the bot has had its games",
}


def signed_up(file: Path, *, again: bool) -> None:
    why = "the server no longer knows the saved token, so " if again else ""
    _say(WARNING if again else INFO, f"{why}signed up as a new guest; the token is in {file}")


def connected(server: str, player: Player) -> None:
    _say(INFO, f"connected to {server} as {player.name!r} (player {player.id})")


def made_account(username: str, file: Path) -> None:
    _say(INFO, f"made the account {username}; its password is in {file}")


def declined(game: Game, reason: DeclineReason) -> None:
    _say(INFO, f"game {game.id}: declined, since {_REASONS[reason]}")


def could_not_accept(game: Game, refusal: ClientError) -> None:
    _say(INFO, f"game {game.id}: declined, since the server refused the seat: {refusal}")


def left_unanswered(game: Game) -> None:
    _say(INFO, f"game {game.id}: a seat is held for the bot; --game or --accept would take it")


def delayed(error: ClientError, seconds: float) -> None:
    _say(WARNING, f"{error}; trying again in {seconds:.1f} s")


def changed(before: Game | None, game: Game, entries: Sequence[Entry]) -> None:
    for entry in entries:
        expired = isinstance(entry.event, ClockExpired) and entry.event.seat == game.you
        if expired and before and entry.stamp.seq > before.seq:
            _say(WARNING, f"game {game.id}, move {entry.stamp.move_number}: out of time")
    if not is_in_play(game):
        return
    if game.state is None:
        if before is None or len(before.seats) != len(game.seats):
            _say(INFO, f"game {game.id}: waiting, {len(game.seats)} of {game.seat_count} seated")
    elif before is None or before.state is None:
        rivals = ", ".join(repr(seat.player.name) for seat in game.seats if seat.seat != game.you)
        _say(INFO, f"game {game.id}: playing {game.ruleset} in seat {game.you} against {rivals}")


def slow(game_id: str, number: int, seconds: float) -> None:
    hint = "a program must end each move with a newline, and flush its output"
    _say(WARNING, f"game {game_id}, move {number}: no move from the bot in {seconds:g} s ({hint})")


def failed(game_id: str, fault: BotFault, known: Knowledge) -> None:
    line = f"game {game_id}, move {known.view.move_number}: the bot {fault}; steady moves instead"
    _say(ERROR, line, *fault.trace.splitlines(), *position(known).splitlines())


def refused(game_id: str, error: ClientError) -> None:
    _say(ERROR, f"game {game_id}: {error}")


def unreadable(game_id: str) -> None:
    _say(WARNING, f"game {game_id}: this version cannot read it; upgrade Boardroom")


def ended(outcome: Outcome) -> None:
    if outcome.rank is None:
        _say(INFO, f"game {outcome.game_id}: {_ENDINGS[outcome.ending]}")
    else:
        place = "won" if outcome.rank == 1 else f"finished in place {outcome.rank}"
        _say(INFO, f"game {outcome.game_id}: {place} with ${outcome.cash:,}")


def entered(tournament: Tournament) -> None:
    _say(INFO, f"tournament {tournament.id}: entered {tournament.name!r}")


def left_tournament(tournament: Tournament, own: EntrantStanding | None) -> None:
    if tournament.status == "finished" and own:
        how = f"finished in place {own.rank} with {own.points:g} points"
    else:
        how = "cancelled" if tournament.status == "cancelled" else "the bot has been withdrawn"
    _say(INFO, f"tournament {tournament.id}: {how}")


def _say(level: int, *lines: str) -> None:
    """Later lines are indented, so that no one's text can pass for an entry of its own."""
    logger.log(level, "%s", "\n    ".join(map(printable, lines)))
