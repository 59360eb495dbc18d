"""Whole games of random moves, orders, pauses, returns, bans and outages, as the pipeline has them.

Each change is stored and read back. The clocks are checked against a plain stopwatch.
"""

from contextlib import suppress
from random import Random

import pytest

import engine
from app.games.commands import ordering, pausing, play
from app.games.commands.deadlines import IdleLimits, due_at, on_due
from app.games.commands.outages import Outage
from app.games.output.update import Update
from app.games.store.format import Snapshot, change_row, load_orders, orders_row
from app.games.store.plan_commit import orders_commit_for, plain_commit_for
from app.runtime.clock import DAY, millis
from boardroom.wire.orders import BuyOrder, DisposeOrder, NewOrders, Orders
from boardroom.wire.problems import Refusal
from tests.app.games.tables import caller, table, told, without

IDLE = IdleLimits(waiting=DAY, abandoned=30 * DAY, bot=100, searching_bot=700)
DISPOSALS = ("sell", "keep", "trade", "trade_and_keep")


def random_table(chance):
    seats, clock = chance.randint(2, 6), chance.choice((None, 60, 3600, 3600))
    bots = ("steady",) * chance.randint(0, seats - 2)
    has_teams = seats in (4, 6) and chance.random() < 0.5
    return table(
        seats,
        *(caller(f"guest{number}") for number in range(seats - len(bots) - 1)),
        bots=bots,
        clock=clock,
        bank_seconds=clock and chance.choice((None, 3 * clock)),
        deck=engine.shuffled_deck(chance),
        options={"teams": "two"} if has_teams else {},
    )


def random_orders(chance, chains):
    dispose = tuple(
        DisposeOrder(chain, chance.choice(DISPOSALS), chance.choice((None, None, other)))
        for chain, other in (chance.sample(chains, 2) for _ in range(chance.randint(0, 7)))
    )
    buy = BuyOrder(tuple(chance.choices(chains, k=chance.randint(0, 2))))
    return NewOrders(dispose, chance.choice((None, buy)))


def stored_and_read(change):
    game = change.game
    orders = load_orders(game.id, *orders_row(game.orders))
    return Snapshot(game.id, change_row(change)).game(game.setup, game.people, orders=orders)


class Sitting:
    """A game, and what someone who watched it all would expect of it."""

    def __init__(self, seed):
        self.chance = Random(seed)
        self.game = game = random_table(self.chance)
        self.people = [seat.player for seat in game.seats if not seat.house_bot]
        self.now, self.outages, self.moves = 0, [], []
        self.allowance = millis(game.setup.move_seconds or 0)
        self.banks = [millis(game.setup.bank_seconds or 0)] * len(game.seats)
        self.thought = 0
        """For how long the present decision has waited, outside pauses and outages."""
        self.announced = game.awaited
        self.absent = self.chance.choice((*self.people, "no one"))
        """A player who gives orders and comes back, but never beats the clock."""

    def step(self):
        game, chance = self.game, self.chance
        player, roll = chance.choice(self.people), chance.random()
        if roll < 0.15:
            self.ask(ordering.give, player, random_orders(chance, game.setup.rules.chains))
        elif roll < 0.21:
            for each in self.some_or_all():
                self.ask(pausing.ask_to_pause, each, chance.randint(1, 9000))
        elif roll < 0.27:
            for each in self.some_or_all():
                self.ask(pausing.ask_to_resume, each)
        elif roll < 0.30:
            self.ask(play.come_back, player)
        elif roll < 0.301:
            self.ask(play.players_resignation, player)
        elif roll < 0.302:
            self.game = without(game, caller(player))
            self.people = [each for each in self.people if each != player] or ["a stranger"]
            self.wake()
        elif roll < 0.32:
            self.outages.append(Outage(self.now, self.now + chance.randint(3000, 10**7)))
            self.now = self.outages[-1].ended_at
        elif (roll < 0.4 or game.awaited == self.absent) and (game.countdown or game.paused_until):
            self.wait(100 * DAY)
        else:
            self.wait(chance.randint(0, self.allowance))
            self.move()

    def some_or_all(self):
        return self.chance.choice((self.people, [self.chance.choice(self.people)]))

    def wait(self, longest):
        if (due := due_at(self.game, IDLE, self.outages)) is None:
            return
        waited = max(0, min(longest, due - self.now))
        self.now += waited
        self.thought += 0 if self.game.paused_until else waited
        if self.now >= due:
            assert self.wake() or self.game.bot_to_act, "it fell due, and nothing happened"

    def wake(self):
        change = on_due(self.game, self.now, IDLE, self.outages)
        if change and change.move and change.by == "player":
            self.check_order(change)
        self.commit(change)
        return change and (self.wake() or change)

    def move(self):
        game, state = self.game, self.game.state
        if game.bot_to_act or game.awaited:
            move = self.chance.choice(engine.legal_moves(state))
            if game.bot_to_act:
                self.commit(play.bots_move(game, self.now, state.move_number, move))
            else:
                self.ask(
                    play.players_move, game.awaited, state.move_number, move, None, self.outages
                )

    def ask(self, command, *arguments):
        with suppress(Refusal):
            self.commit(command(self.game, self.now, *arguments))

    def commit(self, change):
        if change is None:
            return
        change = ordering.without_unfit_orders(pausing.once_agreed(change, self.outages))
        before, self.game = self.game, stored_and_read(change)
        assert self.game == change.game
        assert not (change.move and before.paused_until)
        assert self.game.is_open == (due_at(self.game, IDLE) is not None)
        self.moves += [(change.move, change.mover)] if change.move else []
        self.check_clocks(before, change)
        self.check_announcement(before, change)
        if not change.events:
            assert Update(self.game).game_json(None) == Update(before).game_json(None)

    def check_order(self, change):
        """It stood until now, and stands no longer."""
        before, after = (game.orders.of(change.mover).standing for game in (self.game, change.game))
        if isinstance(change.move, engine.Buy):
            assert change.move == engine.Buy(before.buy.shares)
            assert after == Orders(before.dispose)
        else:
            defunct = engine.view(self.game.state, None).merger.defunct
            assert defunct in {order.chain for order in before.dispose}
            assert after.dispose == tuple(each for each in before.dispose if each.chain != defunct)

    def check_clocks(self, before, change):
        game, seat, events = self.game, before.to_act, told(change)
        if "clock_expired" in events:
            assert self.thought == self.allowance + self.banks[seat]
        if change.move and before.countdown:
            self.banks[seat] -= min(self.banks[seat], max(0, self.thought - self.allowance))
        if change.move or (seat in before.resigned) != (seat in game.resigned):
            self.thought = 0
        assert self.banks == [game.bank_of(each) for each in range(len(game.seats))]

    def check_announcement(self, before, change):
        game = self.game
        if not change.events:
            is_told = orders_commit_for(before, game, IDLE, self.now).notifications
        else:
            is_told = plain_commit_for(before, change, IDLE).turn_passes
        if is_told or game.awaited is None:
            self.announced = game.awaited
        assert game.awaited in (None, self.announced), "it waits for someone who was never told"

    def record(self):
        game, (moves, seats) = self.game, zip(*self.moves, strict=True)
        setup, first = game.setup, play.first_seat(game)
        return engine.Record(
            setup.rules, len(game.seats), setup.deck, first, moves, seats, game.resigned
        )


@pytest.mark.parametrize("seed", range(20))
def test_whatever_happens_a_game_keeps_its_time_tells_whom_it_awaits_and_replays(seed):
    sitting = Sitting(seed)
    while sitting.game.is_open:
        sitting.step()
    assert sitting.game.orders.by_seat == {}
    if sitting.game.status == "finished" and sitting.moves:
        assert engine.replay(sitting.record()).result == sitting.game.state.result
