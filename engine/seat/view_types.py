"""What one seat, or a spectator, may see of a state."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from engine.board import Effect
from engine.moves import Phase
from engine.results import Result
from engine.tiles import Tile


@dataclass(frozen=True, slots=True)
class ChainView:
    """A chain. Off the board, its size is 0 and its price and bonuses are null."""

    id: str
    size: int
    tiles: tuple[Tile, ...]
    safe: bool
    price: int | None
    majority_bonus: int | None
    middle_bonus: int | None = field(default=None, kw_only=True)
    """Also null in a game with two bonuses."""
    minority_bonus: int | None
    available: int
    """Shares in the bank."""


@dataclass(frozen=True, slots=True)
class PlayerView:
    """A seat's holdings. What the viewer may not see is null."""

    seat: int
    cash: int | None
    shares: Mapping[str, int] | None = field(hash=False)
    """All seven chains, in order."""
    hand_size: int
    hand: tuple[Tile, ...] | None
    """Null until the game is over."""


@dataclass(frozen=True, slots=True)
class HandTile:
    """A tile in the viewer's hand, and what it would do. `blocked` and `dead` are unplayable."""

    tile: Tile
    effect: Effect
    chains: tuple[str, ...]
    """The chains that it touches."""


@dataclass(frozen=True, slots=True)
class MergerView:
    """A merger under way. Its chains keep their sizes and prices until it is over."""

    tile: Tile
    chains: tuple[str, ...]
    survivor: str | None
    defunct: str | None
    """The chain being settled now."""
    settled: tuple[str, ...]
    holdings: tuple[int, ...]
    """By seat, the shares of `defunct` behind its bonuses. Empty until it is chosen."""
    bonuses: tuple[int, ...]
    """By seat, what `defunct` paid. Empty until it is chosen."""
    to_dispose: tuple[int, ...]
    """The seats that have yet to dispose of `defunct`, in order."""
    bank_tile: Tile | None = field(default=None, kw_only=True)
    """What the bank drew, if it is a holder. It counted as many shares as the tile's column."""


@dataclass(frozen=True, slots=True)
class View:
    """A position as one viewer may see it."""

    move_number: int
    """How many moves have been played."""
    turn_order: tuple[int, ...]
    turn: int
    """The seat whose turn it is."""
    to_act: int | None
    """The seat that must move now, which differs from `turn` during disposals."""
    phase: Phase
    """The type of move awaited, or `over`."""
    tiles_left: int
    loose_tiles: tuple[Tile, ...]
    """Tiles of no chain, including one that awaits a merger or a choice of chain."""
    discarded_tiles: tuple[Tile, ...]
    """Dead tiles, and those that the bank has drawn."""
    last_tile: Tile | None
    can_end_game: bool
    chains: tuple[ChainView, ...]
    players: tuple[PlayerView, ...]
    hand: tuple[HandTile, ...] | None
    """The viewer's own tiles; null for a spectator."""
    merger: MergerView | None
    result: Result | None
