"""What happened, in enough detail to narrate and animate a game without looking at a view."""

from dataclasses import dataclass, field
from typing import Literal, TypeAlias, TypeGuard

from engine.board import Effect
from engine.results import Reason, Standing
from engine.tiles import Tile


@dataclass(frozen=True, slots=True)
class Transfer:
    """A change to one seat's holdings. The bank is always the other party."""

    seat: int
    cash: int
    """Dollars gained, or lost if negative."""
    chain: str
    shares: int
    """Shares of `chain` gained, or lost if negative."""


@dataclass(frozen=True, slots=True)
class GameStarted:
    """The turn order is settled. Each seat's hand is drawn next."""

    type: Literal["game_started"] = field(default="game_started", kw_only=True)
    turn_order: tuple[int, ...]
    start_tiles: tuple[Tile, ...]
    """By seat, all loose. Empty when the game starts on an empty board."""
    starting_cash: int


@dataclass(frozen=True, slots=True)
class TurnStarted:
    """A seat's turn begins."""

    type: Literal["turn_started"] = field(default="turn_started", kw_only=True)
    seat: int


@dataclass(frozen=True, slots=True)
class StepSkipped:
    """A seat had no move to make: no playable tile, no defunct share, or nothing it could buy."""

    type: Literal["step_skipped"] = field(default="step_skipped", kw_only=True)
    seat: int
    step: Literal["place", "dispose", "buy"]


@dataclass(frozen=True, slots=True)
class TilePlaced:
    """A tile is on the board. It lies loose until a later event gives it to a chain."""

    type: Literal["tile_placed"] = field(default="tile_placed", kw_only=True)
    seat: int
    tile: Tile
    effect: Effect
    chains: tuple[str, ...]
    """The chains that it touches."""


@dataclass(frozen=True, slots=True)
class ChainFounded:
    """A chain comes onto the board."""

    type: Literal["chain_founded"] = field(default="chain_founded", kw_only=True)
    seat: int
    chain: str
    automatic: bool
    """It was the only chain left, so no move chose it."""
    tiles: tuple[Tile, ...]
    price: int
    safe: bool
    transfers: tuple[Transfer, ...]
    """The founder's share, unless the bank had none."""


@dataclass(frozen=True, slots=True)
class ChainGrew:
    """A chain takes tiles: by being extended, or as the last step of a merger."""

    type: Literal["chain_grew"] = field(default="chain_grew", kw_only=True)
    chain: str
    tiles: tuple[Tile, ...]
    """The tiles that it gains."""
    absorbed: tuple[str, ...]
    """The defunct chains, which now leave the board."""
    size: int
    price: int
    safe: bool


@dataclass(frozen=True, slots=True)
class SurvivorChosen:
    """The survivor of a merger is known."""

    type: Literal["survivor_chosen"] = field(default="survivor_chosen", kw_only=True)
    seat: int
    chain: str
    automatic: bool
    """It was the largest, so no move chose it."""
    defunct: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class DefunctChosen:
    """A defunct chain is settled next."""

    type: Literal["defunct_chosen"] = field(default="defunct_chosen", kw_only=True)
    seat: int
    chain: str
    automatic: bool
    """It was the only choice, so no move chose it."""


@dataclass(frozen=True, slots=True)
class BankDrew:
    """The bank draws a tile to compete for the bonuses that follow. The tile leaves the game."""

    type: Literal["bank_drew"] = field(default="bank_drew", kw_only=True)
    chain: str
    tile: Tile
    shares: int
    """The tile's column: how many shares of the chain the bank counts as holding."""
    tiles_left: int


@dataclass(frozen=True, slots=True)
class BonusesPaid:
    """A chain pays its largest holders, in a merger or in the final scoring."""

    type: Literal["bonuses_paid"] = field(default="bonuses_paid", kw_only=True)
    chain: str
    final: bool
    size: int
    majority_bonus: int
    middle_bonus: int | None = field(default=None, kw_only=True)
    """Null with two bonuses."""
    minority_bonus: int
    holdings: tuple[int, ...]
    """Each seat's shares of the chain, which are shown to all."""
    transfers: tuple[Transfer, ...]


@dataclass(frozen=True, slots=True)
class SharesDisposed:
    """A holder has dealt with its shares of a defunct chain."""

    type: Literal["shares_disposed"] = field(default="shares_disposed", kw_only=True)
    seat: int
    chain: str
    survivor: str
    sold: int
    traded: int
    """Defunct shares given up, two for each share of the survivor."""
    kept: int
    transfers: tuple[Transfer, ...]


@dataclass(frozen=True, slots=True)
class SharesBought:
    """A seat has made its Buy move, perhaps buying nothing."""

    type: Literal["shares_bought"] = field(default="shares_bought", kw_only=True)
    seat: int
    shares: tuple[str, ...]
    end_game: bool
    transfers: tuple[Transfer, ...]


@dataclass(frozen=True, slots=True)
class TilesDiscarded:
    """Dead tiles are shown to all, and leave the game."""

    type: Literal["tiles_discarded"] = field(default="tiles_discarded", kw_only=True)
    seat: int
    tiles: tuple[Tile, ...]


@dataclass(frozen=True, slots=True)
class TilesDrawn:
    """A seat takes tiles from the deck."""

    type: Literal["tiles_drawn"] = field(default="tiles_drawn", kw_only=True)
    seat: int
    count: int
    tiles: tuple[Tile, ...] | None
    """Null for everyone but that seat, even after the game."""
    tiles_left: int


@dataclass(frozen=True, slots=True)
class SeatResigned:
    """A seat gives up. Someone else plays it on, and it ranks below all who did not resign.

    With teams, it shares its team's rank, which drops only once all the partners have resigned.
    """

    type: Literal["seat_resigned"] = field(default="seat_resigned", kw_only=True)
    seat: int


@dataclass(frozen=True, slots=True)
class SeatReturned:
    """A resignation is taken back. The seat is its player's again, and ranks like any other."""

    type: Literal["seat_returned"] = field(default="seat_returned", kw_only=True)
    seat: int


@dataclass(frozen=True, slots=True)
class SharesSold:
    """The final scoring sells every share of a chain on the board."""

    type: Literal["shares_sold"] = field(default="shares_sold", kw_only=True)
    chain: str
    price: int
    transfers: tuple[Transfer, ...]


@dataclass(frozen=True, slots=True)
class GameEnded:
    """The game is over."""

    type: Literal["game_ended"] = field(default="game_ended", kw_only=True)
    reason: Reason
    standings: tuple[Standing, ...]


Event: TypeAlias = (
    GameStarted
    | TurnStarted
    | StepSkipped
    | TilePlaced
    | ChainFounded
    | ChainGrew
    | SurvivorChosen
    | DefunctChosen
    | BankDrew
    | BonusesPaid
    | SharesDisposed
    | SharesBought
    | TilesDiscarded
    | TilesDrawn
    | SeatResigned
    | SeatReturned
    | SharesSold
    | GameEnded
)


def is_kept_from(event: object, seat: int | None) -> TypeGuard[TilesDrawn]:
    """Whether an event holds a secret that this seat, or a spectator, may not see."""
    return type(event) is TilesDrawn and event.seat != seat


def event_view(event: Event, seat: int | None) -> Event:
    """An event as a seat, or a spectator, may see it. One without a secret comes back as it is."""
    if is_kept_from(event, seat):
        return TilesDrawn(event.seat, event.count, None, event.tiles_left)
    return event
