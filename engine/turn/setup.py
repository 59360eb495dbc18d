"""Setting up a game."""

from collections import Counter
from collections.abc import Iterable, Sequence
from random import Random

from engine.board import EMPTY_BOARD
from engine.errors import Malformed, quoted
from engine.events import Event, GameStarted
from engine.rules.figures import (
    CHAIN_COUNT,
    MAX_PLAYERS,
    MIN_PLAYERS,
    SHARES_PER_CHAIN,
    STARTING_CASH,
)
from engine.rules.options import Options
from engine.rules.rulesets import Rules, check_rules, check_seat
from engine.rules.teams import check_teams
from engine.state import State
from engine.tiles import TILES, Tile, tile_set
from engine.turn.draft import Draft
from engine.turn.draw import draw
from engine.turn.order import start_turn

_EVERY_TILE = frozenset(TILES)


def new_game(
    rules: Rules, players: int, deck: Iterable[str], first_seat: int = 0
) -> tuple[State, list[Event]]:
    """Deal a game from a deck of all 108 tiles. `first_seat` matters only on an empty board."""
    check_rules(rules)
    check_seats(players, first_seat)
    check_teams(rules.options, players)
    tiles = whole_deck(deck)
    start_tiles = () if rules.options.start == "empty_board" else tiles[:players]
    turn_order = _turn_order(rules.options, start_tiles, players, first_seat)
    game = Draft(
        State(
            rules=rules,
            deck=tiles,
            turn_order=turn_order,
            move_number=0,
            turn=turn_order[0],
            to_act=turn_order[0],
            phase="place",
            drawn=len(start_tiles),
            hands=(0,) * players,
            board=EMPTY_BOARD,
            loose=tile_set(start_tiles),
            discarded=0,
            last_tile=None,
            cash=(STARTING_CASH,) * players,
            shares=((0,) * CHAIN_COUNT,) * players,
            bank=(SHARES_PER_CHAIN,) * CHAIN_COUNT,
            merger=None,
            idle_turns=0,
            resigned=(),
            result=None,
        )
    )
    game.events.append(GameStarted(turn_order, start_tiles, STARTING_CASH))
    for seat in turn_order:
        draw(game, seat)
    start_turn(game, turn_order[0])
    return game.finish()


def shuffled_deck(rng: Random) -> tuple[Tile, ...]:
    """All the tiles in a random order. For a real game, give a `random.SystemRandom`."""
    return tuple(rng.sample(TILES, len(TILES)))


def check_seats(players: int, first_seat: int) -> None:
    if type(players) is not int or not MIN_PLAYERS <= players <= MAX_PLAYERS:
        reason = f"must be from {MIN_PLAYERS} to {MAX_PLAYERS}, not {quoted(players)}"
        raise Malformed(reason, "players")
    check_seat(first_seat, players, "first_seat")


def whole_deck(deck: Iterable[str]) -> tuple[Tile, ...]:
    """The deck as tiles, if it holds each of them once."""
    tiles = tuple([tile if type(tile) is Tile else Tile(tile) for tile in deck])
    if len(tiles) == len(TILES) and _EVERY_TILE.issubset(tiles):
        return tiles
    counts = Counter(tiles)
    faults = {
        "missing": [tile for tile in TILES if not counts[tile]],
        "repeated": [tile for tile in TILES if counts[tile] > 1],
    }
    told = [f"{fault}: {_some(which)}" for fault, which in faults.items() if which]
    raise Malformed(f"must hold each of the {len(TILES)} tiles once ({'; '.join(told)})", "deck")


def _some(tiles: Sequence[Tile], most: int = 6) -> str:
    return ", ".join(tiles[:most]) + (f" and {len(tiles) - most} more" if tiles[most:] else "")


def _turn_order(
    options: Options, tiles: Sequence[Tile], players: int, first_seat: int
) -> tuple[int, ...]:
    seats = range(players)
    if options.start == "tiles_order_seats":
        order = sorted(seats, key=lambda seat: (tiles[seat].column, tiles[seat].row))
        if options.teams == "none":
            return tuple(order)
        first_seat = order[0]  # Partners must alternate, so the tiles choose only the leader.
    elif options.start == "top_left_leads":
        first_seat = min(seats, key=lambda seat: (tiles[seat].row, tiles[seat].column))
    return (*seats[first_seat:], *seats[:first_seat])
