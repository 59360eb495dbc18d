"""Games in progress, for tests that need one."""

from tests.support.callers import ok
from tests.support.databases import run_sql
from tests.support.records import bare, settings_of


class Table:
    """A started game and its players by seat. With a record, it plays the record's moves."""

    def __init__(self, players, game, record=None):
        self.players, self.game, self.record = players, game, record

    @classmethod
    async def seat(cls, players, record=None, **settings):
        given = settings_of(record) if record else {"seats": len(players)}
        game = await players[0].create(**given | settings)
        invite = {"invite": game["invite"]} if game["invite"] else {}
        for player in players[1:]:
            game = ok(await player.do("join", game, **invite))
        return cls(players, game, record)

    @classmethod
    async def open(cls, visitor, record=None, players=2, **settings):
        count = record["players"] if record else players
        guests = [await visitor.sign_up(f"seat {seat}") for seat in range(count)]
        return await cls.seat(guests, record, **settings)

    @classmethod
    def of(cls, game, players):
        """A game that has started, whichever of these players has which seat."""
        by_id = {player.id: player for player in players}
        return cls([by_id[seat["player"]["id"]] for seat in game["seats"]], game)

    @property
    def id(self):
        return self.game["id"]

    @property
    def number(self):
        return self.game["state"]["move_number"]

    @property
    def mover(self):
        return self.players[self.game["state"]["to_act"]]

    @property
    def bystander(self):
        """A player who is not to act."""
        return self.players[self.game["state"]["to_act"] - 1]

    async def refresh(self):
        self.game = await self.players[0].read(self.game)
        return self.game

    async def choices(self):
        return (await self.mover.read(self.game))["legal_moves"]

    async def next_move(self):
        if self.record:
            return bare(self.record["moves"][self.number])
        return (await self.choices())[-1]

    async def step(self, move=None):
        """Make one move, and return the answer."""
        answer = ok(await self.mover.move(self.game, self.number, move or await self.next_move()))
        self.game = answer["game"]
        return answer

    async def until_all_have_moved(self):
        """Before that, a seat that leaves a rated game aborts it."""
        moved = set()
        while len(moved) < len(self.players):
            moved.add(self.mover)
            await self.step()

    async def play(self, moves=None, until=lambda game: False):
        """Play a number of moves, or until something holds of the game, or to the end."""
        stop_at = None if moves is None else self.number + moves
        while self.game["status"] == "playing" and self.number != stop_at and not until(self.game):
            await self.step(None if self.record or moves is None else await self._not_ending())
        return self.game

    async def _not_ending(self):
        """A game of random tiles can be declared over within 40 moves."""
        choices = await self.choices()
        return next((move for move in reversed(choices) if not move.get("end_game")), choices[-1])


def as_by_the_clock(url, game_id, player_id):
    """Make a resignation the clock's, which would really take three turns of waiting."""
    seat = f'["{player_id}",false,'
    timed_out = f"snapshot = replace(snapshot, '{seat}0', '{seat}3')"
    run_sql(url, f"UPDATE changes SET {timed_out} WHERE game_id = '{game_id}';")


def in_phase(phase):
    return lambda game: game["state"]["phase"] == phase


def seqs(events):
    return [event["seq"] for event in events]


def types(events):
    return [event["type"] for event in events]
