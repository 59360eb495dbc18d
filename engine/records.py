"""A whole game as its set-up and its moves."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from hashlib import sha256

from engine.errors import BrokenRecord, IllegalMove, Malformed
from engine.moves import Move
from engine.rules.rulesets import Rules, check_rules
from engine.rules.teams import check_teams
from engine.state import State
from engine.tiles import Tile
from engine.turn.apply import apply, ends_by_resignation, resign
from engine.turn.setup import check_seats, new_game, whole_deck


@dataclass(frozen=True, slots=True)
class Record:
    """All that is needed to play a game again."""

    rules: Rules
    players: int
    deck: tuple[Tile, ...]
    first_seat: int = 0
    moves: tuple[Move, ...] = ()
    seats: tuple[int | None, ...] = ()
    """Who made each move, or None where the record does not say."""
    resigned: tuple[int, ...] = ()
    deck_salt: str | None = None
    deck_hash: str | None = None
    """What the server showed from the start of the game: see `deck_hash`."""
    # The rest are notes. They are no part of the game, so records that differ in them are equal.
    game_id: str | None = field(default=None, compare=False)
    finished_at: str | None = field(default=None, compare=False)
    """In ISO 8601."""
    names: tuple[str, ...] | None = field(default=None, compare=False)
    """The players' names, by seat."""
    resigned_after: tuple[int, ...] | None = field(default=None, compare=False)
    """For each seat in `resigned`, how many moves had been made when it resigned."""
    made_for_players: tuple[int, ...] = field(default=(), compare=False)
    """The numbers of the moves that the clock or a stand-in made, and not the seat's player."""

    def __post_init__(self) -> None:
        check_rules(self.rules)
        check_seats(self.players, self.first_seat)
        check_teams(self.rules.options, self.players)
        unsaid = len(self.moves) - len(self.seats)
        if unsaid < 0:
            raise Malformed("must not outnumber the moves", "seats")
        object.__setattr__(self, "deck", whole_deck(self.deck))
        object.__setattr__(self, "moves", tuple(self.moves))
        object.__setattr__(self, "seats", (*self.seats, *[None] * unsaid))
        object.__setattr__(self, "resigned", tuple(self.resigned))
        resigned = set(self.resigned)
        if len(resigned) < len(self.resigned) or not resigned < set(range(self.players)):
            reason = f"must list seats from 0 to {self.players - 1} once each, and not all of them"
            raise Malformed(reason, "resigned")
        if self.deck_hash is not None and self.deck_salt is None:
            raise Malformed("is needed to check deck_hash", "deck_salt")
        if self.names is not None:
            object.__setattr__(self, "names", tuple(self.names))
            if len(self.names) != self.players:
                raise Malformed(f"must have a name for each of the {self.players} seats", "names")
        if (after := self.resigned_after) is not None:
            # The note is dropped, not refused, so that a copy of a record may change `resigned`.
            fits = len(after) == len(resigned) and _are_counts(after)
            object.__setattr__(self, "resigned_after", tuple(after) if fits else None)
        made = self.made_for_players
        object.__setattr__(self, "made_for_players", tuple(made) if _are_counts(made) else ())


def _are_counts(values: Iterable[object]) -> bool:
    return all(type(value) is int and value >= 0 for value in values)


def deck_hash(deck: Iterable[Tile], salt: str) -> str:
    """The SHA-256, in hex, of the salt, a colon, and the tiles joined by commas."""
    return sha256(f"{salt}:{','.join(deck)}".encode()).hexdigest()


def replay(record: Record) -> State:
    """The position after a record's last move. Raises `BrokenRecord` at its first fault."""
    *_, last = positions(record)
    return last


def positions(record: Record) -> Iterator[State]:
    """The position before each move, and then the one that `replay` gives."""
    if record.deck_hash not in (None, deck_hash(record.deck, record.deck_salt or "")):
        raise BrokenRecord("does not match the deck and its salt, so one has changed", "deck_hash")
    state, _ = new_game(record.rules, record.players, record.deck, record.first_seat)

    # When a seat resigned makes no difference to play, except for the one that ended the game.
    played_on = resignations_played_on(record, record.resigned)
    for seat in played_on:
        state, _ = resign(state, seat)
    for number, (mover, move) in enumerate(zip(record.seats, record.moves, strict=True)):
        if mover not in (None, state.to_act) and not state.result:
            raise BrokenRecord(f"seat {state.to_act} is to act, not seat {mover}", "moves", number)
        yield state
        try:
            state, _ = apply(state, move)
        except IllegalMove as error:
            raise BrokenRecord(f"{error} ({error.code})", "moves", number) from error
    for seat in set(record.resigned).difference(played_on):
        if state.result:
            side = "seat" if record.rules.options.teams == "none" else "team"
            raise BrokenRecord(
                f"lists every {side} but one, yet the moves end the game", "resigned"
            )
        state, _ = resign(state, seat)
    yield state


def resignations_played_on(record: Record, seats: Iterable[int]) -> list[int]:
    """These seats, which resign in this order, without the one that would end the game."""
    played_on: list[int] = []
    for seat in seats:
        if not ends_by_resignation(record.rules, record.players, [*played_on, seat]):
            played_on.append(seat)
    return played_on
