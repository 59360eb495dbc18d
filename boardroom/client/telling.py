"""What the runner tells a bot's author. Names are quoted, so that they stay text."""

import logging
from collections.abc import Sequence
from pathlib import Path

from boardroom.bots.faults import BotFault, position
from boardroom.client.errors import ClientError
from boardroom.client.outcomes import Outcome, is_in_play
from boardroom.wire.events import Entry
from boardroom.wire.games import Game
from boardroom.wire.players import Player
from boardroom.wire.table_events import ClockExpired
from engine import Knowledge

log = logging.getLogger("boardroom.client")

_ENDINGS = {
    "aborted": "aborted, with no result",
    "resigned": "the seat has been resigned, and a house bot plays it on",
    "unseated": "the seat is gone",
}


def signed_up(file: Path) -> None:
    log.info("signed up; the token is in %s", file)


def connected(server: str, player: Player) -> None:
    log.info("connected to %s as %r (player %s)", server, player.name, player.id)


def delayed(error: ClientError, seconds: float) -> None:
    log.warning("%s; trying again in %.1f s", error, seconds)


def passed_over(games: int) -> None:
    log.info("leaving alone %d other unfinished game(s), since games were named", games)


def changed(before: Game | None, game: Game, entries: Sequence[Entry]) -> None:
    for entry in entries:
        expired = isinstance(entry.event, ClockExpired) and entry.event.seat == game.you
        if expired and before and entry.stamp.seq > before.seq:
            log.warning("game %s: out of time at move %d", game.id, entry.stamp.move_number)
    if not is_in_play(game):
        return
    if game.state is None:
        if before is None or len(before.seats) != len(game.seats):
            log.info("game %s: waiting, %d of %d seated", game.id, len(game.seats), game.seat_count)
    elif before is None or before.state is None:
        rivals = ", ".join(repr(seat.player.name) for seat in game.seats if seat.seat != game.you)
        log.info("game %s: playing %s in seat %d against %s", game.id, game.ruleset, game.you, rivals)


def failed(game_id: str, fault: BotFault, known: Knowledge, *, first: bool) -> None:
    """A bug that strikes at every move would scroll its own first report away."""
    details = "".join(f"\n{part}" for part in (fault.trace, position(known)) if part and first)
    number = known.view.move_number
    log.error("game %s, move %d: the bot %s; steady moves instead%s", game_id, number, fault, details)


def refused(game_id: str, error: ClientError) -> None:
    log.error("game %s: %s", game_id, error)


def unreadable() -> None:
    log.warning("the server sent a game that this version cannot read; upgrade Boardroom")


def ended(outcome: Outcome) -> None:
    if outcome.rank is None:
        log.info("game %s: %s", outcome.game_id, _ENDINGS[outcome.ending])
    else:
        place = "won" if outcome.rank == 1 else f"finished in place {outcome.rank}"
        log.info("game %s: %s with $%s", outcome.game_id, place, f"{outcome.cash:,}")
