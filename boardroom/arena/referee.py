"""Playing one game of an arena run. A bot that fails resigns, and `steady` plays its seat on."""

import random
import time
from collections.abc import Sequence
from dataclasses import dataclass
from math import inf

import engine
from boardroom.arena.entrants import Entrant
from boardroom.arena.plan import BotResult, Forfeit, Plan, PlayedGame
from boardroom.arena.transcript import Transcript
from boardroom.bots.house import checked_move
from boardroom.bots.steady import steady
from boardroom.hosting.bot_loader import house_name, short_name
from boardroom.hosting.faults import BotFault, position
from boardroom.wire.events import By
from boardroom.wire.players import Player
from engine import Knowledge, Move, Result


@dataclass(slots=True)
class _Seat:
    entrant: Entrant
    seed: int
    by: By
    moves: int = 0
    seconds: float = 0.0
    forfeit: Forfeit | None = None

    def decide(self, known: Knowledge, transcript: Transcript) -> Move | None:
        """None if the bot has just forfeited."""
        if self.forfeit:
            return checked_move(steady, known)
        try:
            if not self.moves:
                self.entrant.sit(self.seed)
            start = time.perf_counter()
            move = self.entrant.decide(known, transcript)
        except BotFault as fault:
            number = known.view.move_number
            self.forfeit, self.by = (
                Forfeit(number, fault.reason, fault.trace, position(known)),
                "bot",
            )
            return None
        self.moves += 1
        self.seconds += time.perf_counter() - start
        return move

    def result_in(self, seat: int, result: Result) -> BotResult:
        """A forfeit is a loss with no cash, even if the bot's team goes on to win."""
        own = next(standing for standing in result.standings if standing.seat == seat)
        winners = [standing for standing in result.standings if standing.rank == 1]
        tied = len(winners if own.team is None else {standing.team for standing in winners})
        win, cash = (0.0, 0) if self.forfeit else ((own.rank == 1) / tied, own.cash)
        return BotResult(seat, win, cash, self.moves, self.seconds, self.forfeit)


def referee(plan: Plan, number: int, entrants: Sequence[Entrant]) -> PlayedGame:
    """`entrants` are the plan's bots, in its order."""
    deck, seating = plan.deck(number), plan.seating(number)
    salt = f"{plan.seed_for(number, 'salt'):08x}"
    deck_hash = engine.deck_hash(deck, salt)
    seated = [_player(plan, bot) for bot in seating]
    transcript = Transcript(f"arena-{number + 1}", seated, deck_hash)
    seats = [
        _Seat(entrants[bot], plan.seed_for(number, bot), "bot" if house_bot else "player")
        for bot, (_, house_bot) in zip(seating, seated, strict=True)
    ]
    random.seed(plan.seed_for(number, "house"))

    state, events = engine.new_game(plan.rules, len(seats), deck)
    transcript.add(events, 0, "player")
    moves: list[Move] = []
    movers: list[int] = []
    resigned_after: dict[int, int] = {}
    while (seat := state.to_act) is not None:
        move_number = state.move_number
        if move := seats[seat].decide(engine.knowledge(state, seat), transcript):
            state, events = engine.apply(state, move)
            moves.append(move)
            movers.append(seat)
        else:
            state, events = engine.resign(state, seat)
            resigned_after[seat] = move_number
        transcript.add(events, move_number, seats[seat].by)
    for each in entrants:
        each.leave()

    assert state.result is not None
    results = [
        seats[seat].result_in(seat, state.result) for seat in map(seating.index, range(len(seats)))
    ]
    record = engine.Record(
        rules=plan.rules,
        players=len(seats),
        deck=deck,
        moves=tuple(moves),
        seats=tuple(movers),
        resigned=state.resigned,
        resigned_after=tuple(resigned_after[seat] for seat in state.resigned),
        made_for_players=tuple(n for n, s in enumerate(movers) if n >= resigned_after.get(s, inf)),
        deck_salt=salt,
        deck_hash=deck_hash,
    )
    return PlayedGame(number, tuple(results), record)


def _player(plan: Plan, bot: int) -> tuple[Player, bool]:
    spelling = plan.bots[bot]
    return Player(f"bot-{bot + 1}", short_name(spelling), "bot"), house_name(spelling) is not None
