"""Tournaments in progress, for tests that need one."""

from tests.support.callers import eventually, ok

SETTINGS = {
    "name": "Club night",
    "rounds": 2,
    "break_seconds": None,
    "table": {"seats": 4, "clock": {"move_seconds": 3600}},
}


def settings(table=(), **more):
    return SETTINGS | more | {"table": SETTINGS["table"] | dict(table)}


async def guests(visitor, count):
    return [await visitor.sign_up(f"entrant {number}") for number in range(count)]


class Event:
    """A tournament, with its organiser and its entrants. It is read as its organiser sees it."""

    def __init__(self, organiser, made):
        self.organiser, self.reader, self.players = organiser, organiser, {}
        self.id, self.invite = made["id"], made["invite"]
        self.path = f"/v1/tournaments/{self.id}"

    @classmethod
    async def open(cls, organiser, entrants=(), **more):
        event = cls(organiser, ok(await organiser.post("/v1/tournaments", settings(**more)), 201))
        for player in entrants:
            ok(await event.enter(player))
        return event

    @classmethod
    async def started(cls, organiser, entrants, **more):
        event = await cls.open(organiser, entrants, **more)
        ok(await event.do("start"))
        await event.round(1)
        return event

    async def enter(self, player):
        self.players[player.id] = player
        invite = {"invite": self.invite} if self.invite else {}
        return await player.post(f"{self.path}/enter", **invite)

    async def withdraw(self, player):
        return await player.post(f"{self.path}/withdraw")

    async def do(self, action, body=None, **more):
        return await self.organiser.post(f"{self.path}/{action}", body, **more)

    async def remove(self, player):
        return await self.organiser.call("DELETE", f"{self.path}/entrants/{player.id}")

    async def read(self):
        return ok(await self.reader.get(self.path))

    async def until(self, **wanted):
        """The tournament, once these fields have these values."""

        async def look():
            seen = await self.read()
            return seen if wanted.items() <= seen.items() else None

        return await eventually(look, 60)

    async def rounds(self):
        return ok(await self.reader.get(f"{self.path}/rounds"))["items"]

    async def round(self, number):
        """A round, once it has begun."""

        async def look():
            return (await self.rounds())[number - 1 : number]

        return (await eventually(look, 60))[0]

    async def standings(self):
        """By id, best first."""
        items = ok(await self.reader.get(f"{self.path}/standings"))["items"]
        return {each["player"]["id"]: each for each in items}

    async def points(self):
        return {id: each["points"] for id, each in (await self.standings()).items()}

    async def have_all_move(self, table):
        """Play until each seat has made a move. One that resigns sooner is a no-show."""
        seats, moved = [self.players[id] for id in table["players"]], set()
        game = await seats[0].read({"id": table["game"]})
        while len(moved) < len(seats):
            moved.add(mover := seats[game["state"]["to_act"]])
            game = game if game["legal_moves"] else await mover.read(game)
            made = await mover.move(game, game["state"]["move_number"], game["legal_moves"][0])
            game = ok(made)["game"]

    async def resign(self, table, player_id):
        return ok(await self.players[player_id].do("resign", {"id": table["game"]}))

    async def end(self, table, winner=None):
        """End a game in which everyone has moved: all resign but one, who is returned."""
        winner = winner or table["players"][0]
        await self.have_all_move(table)
        for id in table["players"]:
            if id != winner:
                await self.resign(table, id)
        return winner

    async def end_round(self, number):
        """Returns the winners, by table."""
        return [await self.end(table) for table in (await self.round(number))["tables"]]
