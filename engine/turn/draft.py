"""The working copy on which one move is played out."""

from operator import attrgetter

from engine.events import ChainGrew, Event, Transfer
from engine.rules.figures import SAFE_SIZE
from engine.state import State
from engine.tiles import tiles_in
from engine.turn import event_cache

_state_fields = attrgetter(*State._fields)


class Draft:
    """A state's fields, open for assignment, and the events so far.

    The rules read as plain steps on a draft. It never outlives `apply`, and its fields are
    replaced rather than changed, so no state can be touched through it.
    """

    __slots__ = (*State._fields, "events")

    def __init__(self, state: State) -> None:
        (
            self.rules,
            self.deck,
            self.turn_order,
            self.move_number,
            self.turn,
            self.to_act,
            self.phase,
            self.drawn,
            self.hands,
            self.board,
            self.loose,
            self.discarded,
            self.last_tile,
            self.cash,
            self.shares,
            self.bank,
            self.merger,
            self.idle_turns,
            self.resigned,
            self.result,
        ) = state
        self.events: list[Event] = []

    def finish(self) -> tuple[State, list[Event]]:
        return State._make(_state_fields(self)), self.events

    def transfer(self, seat: int, chain: int, cash: int = 0, shares: int = 0) -> Transfer:
        """Move cash and shares from the bank to a seat. Nothing else changes a holding."""
        if cash:
            purses = [*self.cash]
            purses[seat] += cash
            self.cash = tuple(purses)
        if shares:
            everyone, held, bank = [*self.shares], [*self.shares[seat]], [*self.bank]
            held[chain] += shares
            bank[chain] -= shares
            everyone[seat] = tuple(held)
            self.shares, self.bank = tuple(everyone), tuple(bank)
        return event_cache.transfer(seat, cash, self.rules.chains[chain], shares)

    def grow(self, chain: int, defunct: tuple[int, ...] = ()) -> ChainGrew:
        """Give a chain the last tile, the loose tiles connected to it, and any defunct chains."""
        assert self.last_tile is not None
        board, gained = self.board.grown(chain, self.last_tile, self.loose, defunct)
        self.board = board
        self.loose &= ~gained
        names, size = self.rules.chains, board.sizes[chain]
        absorbed = tuple(map(names.__getitem__, defunct))
        return ChainGrew(
            names[chain], tiles_in(gained), absorbed, size, board.prices[chain], size >= SAFE_SIZE
        )

    def set_hand(self, seat: int, hand: int) -> None:
        hands = [*self.hands]
        hands[seat] = hand
        self.hands = tuple(hands)

    def holdings(self, chain: int) -> tuple[int, ...]:
        return tuple([held[chain] for held in self.shares])

    def seats_from_turn(self) -> tuple[int, ...]:
        """Every seat in turn order, starting with the one whose turn it is."""
        place = self.turn_order.index(self.turn)
        return self.turn_order[place:] + self.turn_order[:place]
