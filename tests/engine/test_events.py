"""Events tell the whole story: an onlooker who has nothing else can keep up the whole table."""

from collections import Counter, defaultdict

import pytest

import engine
from engine import events as told
from tests.engine.playing import SEEDS, random_game


class Onlooker:
    """It knows no rule, and checks each event's figures against those that came before."""

    def __init__(self):
        self.loose, self.discarded = set(), set()
        self.chains, self.prices, self.hands = {}, {}, defaultdict(set)
        self.shares = defaultdict(Counter)
        self.standings = None

    def hear(self, event):
        transfers = getattr(event, "transfers", ())
        self._follow(event, sum(transfer.cash for transfer in transfers))
        for transfer in transfers:
            assert transfer.cash or transfer.shares
            self.cash[transfer.seat] += transfer.cash
            self.shares[transfer.seat][transfer.chain] += transfer.shares

    def _follow(self, event, dollars):
        match event:
            case told.GameStarted():
                self.cash = [event.starting_cash] * len(event.turn_order)
                self.loose |= {*event.start_tiles}
            case told.TurnStarted():
                self.turn = event.seat
            case told.TilesDrawn():
                self.hands[event.seat] |= {*event.tiles}
                self.tiles_left = event.tiles_left
            case told.TilesDiscarded():
                self.hands[event.seat] -= {*event.tiles}
                self.discarded |= {*event.tiles}
            case told.BankDrew():
                self.discarded.add(event.tile)
                self.tiles_left = event.tiles_left
            case told.TilePlaced():
                self.hands[event.seat].remove(event.tile)
                self.loose.add(event.tile)
            case told.ChainFounded() | told.ChainGrew():
                for defunct in getattr(event, "absorbed", ()):
                    del self.chains[defunct]
                self.loose -= {*event.tiles}
                self.chains.setdefault(event.chain, set()).update(event.tiles)
                self.prices[event.chain] = event.price
            case told.BonusesPaid():
                assert event.size == len(self.chains[event.chain])
                assert [*event.holdings] == self._holdings(event.chain)
            case told.SharesBought():
                assert -dollars == sum(self.prices[chain] for chain in event.shares)
            case told.SharesDisposed():
                assert dollars == event.sold * self.prices[event.chain]
                held = self.shares[event.seat][event.chain]
                assert held == event.sold + event.traded + event.kept
            case told.SharesSold():
                assert dollars == self.prices[event.chain] * sum(self._holdings(event.chain))
            case told.GameEnded():
                self.standings = event.standings

    def _holdings(self, chain):
        return [self.shares[seat][chain] for seat in range(len(self.cash))]


@pytest.mark.parametrize("seed", SEEDS)
def test_the_table_follows_from_the_events_alone(seed):
    onlooker = Onlooker()
    for number, (_, _, state, events) in enumerate(random_game(seed)):
        for event in events:
            onlooker.hear(event)
        seen = engine.view(state, seat := number % state.players)
        on_board = [chain for chain in seen.chains if chain.size]
        assert onlooker.chains == {chain.id: {*chain.tiles} for chain in on_board}
        assert all(onlooker.prices[chain.id] == chain.price for chain in on_board)
        assert onlooker.loose == {*seen.loose_tiles}
        assert onlooker.discarded == {*seen.discarded_tiles}
        assert onlooker.hands[seat] == {held.tile for held in seen.hand}
        assert (onlooker.turn, onlooker.tiles_left) == (seen.turn, seen.tiles_left)
        assert tuple(onlooker.cash) == state.cash
        assert onlooker.shares[seat] == Counter(seen.players[seat].shares)
        assert onlooker.standings == (seen.result and seen.result.standings)


@pytest.mark.parametrize("seed", SEEDS)
def test_every_step_of_every_turn_is_told_even_when_skipped(seed):
    steps = random_game(seed)
    players, due = steps[0].state.players, []
    for event in (event for step in steps for event in step.events):
        match event:
            case told.TurnStarted():
                assert not due
                due = [(event.seat, "place"), (event.seat, "buy")]
            case told.DefunctChosen():
                due += [(seat, "dispose") for seat in range(players)]
            case told.StepSkipped():
                due.remove((event.seat, event.step))
            case told.TilePlaced():
                due.remove((event.seat, "place"))
            case told.SharesDisposed():
                due.remove((event.seat, "dispose"))
            case told.SharesBought():
                due.remove((event.seat, "buy"))
    assert not due or steps[-1].state.result.reason == "resignation"
