"""What a run of a bot is to play, and which offered seats that allows. All of it is pure."""

from collections.abc import Sequence
from dataclasses import dataclass

from boardroom.wire.games import Game, Opponents
from boardroom.wire.presence import Terms
from boardroom.wire.table_events import DeclineReason


@dataclass(frozen=True, slots=True)
class RunOptions:
    seats: int
    ruleset: str | None
    against: Sequence[str]
    games: float
    """How many to play in all, which may be infinite."""
    at_once: int
    rated: bool
    opponents: Opponents | None
    terms: Terms | None
    """With terms, the bot takes invitations and seeks no games."""


@dataclass(frozen=True, slots=True)
class Commitments:
    """The games that a bot has agreed to. A table that waits counts, since it may start at once."""

    in_all: int
    """Those of this run, finished or not."""
    open: int
    """The unfinished ones that count against `at_once`."""
    with_host: int
    """The unfinished ones with the host who is asking for another."""


def games_per_host(terms: Terms | None, at_once: int) -> int:
    """Unless its author says otherwise, one host may have a fifth of a bot's games."""
    return terms.games_per_host if terms and terms.games_per_host else max(1, at_once // 5)


def reason_to_decline(game: Game, options: RunOptions, has: Commitments) -> DeclineReason | None:
    """Why the bot does not take a seat that is held for it, or None if it does."""
    if has.in_all >= options.games:
        return "stopping"
    if options.terms and (reason := _term_broken_by(game, options.terms)):
        return reason
    if has.with_host >= games_per_host(options.terms, options.at_once):
        return "too_many_with_host"
    return "busy" if has.open >= options.at_once else None


def _term_broken_by(game: Game, terms: Terms) -> DeclineReason | None:
    if game.clock is None:
        return "no_clock"
    seconds, bank = game.clock.move_seconds, game.bank_seconds or 0
    if seconds < terms.min_move_seconds:
        return "too_fast"
    if seconds > terms.max_move_seconds or bank > terms.max_bank_seconds:
        return "too_slow"
    if terms.rulesets is not None and game.ruleset not in terms.rulesets:
        return "ruleset"
    return None if terms.min_seats <= game.seat_count <= terms.max_seats else "table_size"
