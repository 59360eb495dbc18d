"""Playing a `Position` on, with every seat following the rules of thumb."""

import math
from collections.abc import Sequence

from boardroom.bots.heuristics.disposals import pick_disposal
from boardroom.bots.heuristics.placements import pick_founded, pick_survivor, pick_tile
from boardroom.bots.heuristics.purchases import buy
from boardroom.bots.heuristics.weights import Weights
from boardroom.bots.position import Position
from engine.internal import TileSet, touching


class Playout:
    """The steps of a turn. Each makes the choices that it leads to, up to the Buy."""

    __slots__ = ("game", "idle_turns", "over", "turn", "weights_by_seat")

    def __init__(
        self, game: Position, weights_by_seat: Sequence[Weights], turn: int, idle_turns: int
    ) -> None:
        self.game, self.weights_by_seat, self.turn, self.idle_turns = (
            game,
            weights_by_seat,
            turn,
            idle_turns,
        )
        self.over = False

    def play(self, most: float = math.inf) -> int:
        """Whole turns, until the game ends or there have been `most`. Returns how many."""
        turns = 0
        while turns < most and not self.over:
            turns += 1
            self.start_turn()
            self.finish_turn()
        return turns

    def start_turn(self) -> None:
        if tile := pick_tile(self.game, self.turn, self.weights_by_seat[self.turn]):
            self.place(tile)
        else:
            self.idle_turns += 1

    def place(self, tile: TileSet) -> None:
        game, seat = self.game, self.turn
        game.hands[seat] ^= tile
        game.placed += 1
        self.idle_turns = 0
        if tile & game.contact:
            chains = game.touched(tile)
            self.merge(tile, chains, pick_survivor(game, seat, self.weights_by_seat[seat], chains))
        elif tile & game.border:
            game.grow(game.touched(tile)[0], tile)
        elif touching(tile) & game.loose:
            self.found(tile, pick_founded(game, seat, self.weights_by_seat[seat]))
        else:
            game.loose |= tile

    def found(self, tile: TileSet, chain: int) -> None:
        self.game.grow(chain, tile)
        if self.game.bank[chain]:
            self.game.transfer(self.turn, chain, 1)

    def merge(
        self, tile: TileSet, chains: list[int], survivor: int, settled: Sequence[int] = ()
    ) -> None:
        game, seats = self.game, len(self.weights_by_seat)
        defunct = [chain for chain in chains if chain != survivor]
        order = [*range(self.turn, seats), *range(self.turn)]
        for chain in defunct:
            if chain not in settled:
                game.pay_bonuses(chain)
                self.dispose_in_turn(chain, survivor, [s for s in order if game.held[chain][s]])
        game.grow(survivor, tile, defunct)

    def dispose_in_turn(self, defunct: int, survivor: int, holders: list[int]) -> None:
        for place, seat in enumerate(holders):
            weights = self.weights_by_seat[seat]
            sell, trade = pick_disposal(self.game, weights, defunct, survivor, holders[place:])
            self.dispose(seat, defunct, survivor, sell, trade)

    def dispose(self, seat: int, defunct: int, survivor: int, sell: int, trade: int) -> None:
        game = self.game
        if sell:
            game.transfer(seat, defunct, -sell, game.prices[defunct])
        if trade:
            game.transfer(seat, defunct, -trade)
            game.transfer(seat, survivor, trade // 2)

    def finish_turn(self) -> None:
        self.pass_turn(buy(self.game, self.turn, self.weights_by_seat[self.turn])[1])

    def pass_turn(self, end_game: bool) -> None:
        game, seats = self.game, len(self.weights_by_seat)
        if not end_game:
            game.draw(self.turn)
        self.turn = (self.turn + 1) % seats
        self.over = end_game or self.idle_turns >= seats or not any(game.hands)
