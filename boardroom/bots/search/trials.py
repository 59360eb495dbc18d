"""Trying a real move on a `Position`."""

from random import Random

import engine
from boardroom.bots.heuristics.tuned_weights import TUNED
from boardroom.bots.position import Position
from boardroom.bots.search.playout import Playout
from engine import Buy, ChooseDefunct, ChooseSurvivor, Dispose, Found, Knowledge, Move, Place


class Trials:
    """The position that a seat must move in, with the unseen tiles dealt one way after another."""

    def __init__(self, known: Knowledge, chance: Random) -> None:
        self._known, self._chance = known, chance
        self._dealer, self._game = engine.Dealer(known), Position.of(known)
        self._number = known.rules.chains.index
        self._weights_by_seat = [TUNED] * len(self._game.seats)
        self._turn = self._game.seats.index(known.view.turn)
        self.deal()

    def deal(self) -> None:
        state = self._dealer.deal(self._chance)
        self._hands = [state.hands[seat] for seat in self._game.seats]
        self._deck = [tile.bit for tile in reversed(state.deck[state.drawn :])]

    def after(self, move: Move) -> Playout:
        """The present deal, once the move is made and the rules of thumb have ended the turn."""
        game = self._game.dealt(self._hands, self._deck)
        playout = Playout(game, self._weights_by_seat, self._turn, self._known.idle_turns)
        match move:
            case Buy(shares, end_game):
                for chain in map(self._number, shares):
                    game.transfer(0, chain, 1, game.prices[chain])
                playout.pass_turn(end_game)
                return playout
            case Place(tile):
                playout.place(tile.bit)
            case Found(name):
                assert self._known.view.last_tile is not None
                playout.found(self._known.view.last_tile.bit, self._number(name))
            case _:
                self._finish_merger(playout, move)
        playout.finish_turn()
        return playout

    def _finish_merger(
        self, playout: Playout, move: ChooseSurvivor | ChooseDefunct | Dispose
    ) -> None:
        merger = self._known.view.merger
        assert merger is not None
        tile, chains = merger.tile.bit, playout.game.touched(merger.tile.bit)
        if isinstance(move, ChooseSurvivor):
            return playout.merge(tile, chains, self._number(move.chain))

        survivor, settled = self._number(merger.survivor), [*map(self._number, merger.settled)]
        if isinstance(move, ChooseDefunct):
            chains.sort(key=lambda chain: chain != self._number(move.chain))
        else:
            settled.append(defunct := self._number(merger.defunct))
            playout.dispose(0, defunct, survivor, move.sell, move.trade)
            others = [playout.game.seats.index(seat) for seat in merger.to_dispose[1:]]
            playout.dispose_in_turn(defunct, survivor, others)
        return playout.merge(tile, chains, survivor, settled)
