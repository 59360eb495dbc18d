"""Telling each player's sockets of the seats that are held for them."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress

from app.games.live.feed import Announce
from app.games.live.player_sockets import in_chunks
from app.games.loader import GameLoader
from app.games.output.update import Update
from app.games.store.queries import GameStore
from app.runtime.batcher import BatchLoader
from app.runtime.tasks import Tasks
from boardroom.wire.messages import InvitationEndedMessage
from boardroom.wire.problems import Refusal
from engine import to_json


class InvitationWatch:
    """One socket's invitations. Each is known by its game, and the `seq` at which it was made."""

    __slots__ = ("_announce", "_ended", "_known", "_unsent", "player")

    def __init__(self, player: str, announce: Announce) -> None:
        self.player, self._announce = player, announce
        self._known: dict[str, int] = {}
        self._unsent: dict[str, Update] = {}
        self._ended: list[str] = []

    def lacks(self, held: Mapping[str, int]) -> list[str]:
        return [game_id for game_id, seq in held.items() if self._known.get(game_id) != seq]

    def update(self, held: Mapping[str, int], games: Mapping[str, Update]) -> None:
        """An invitation that ends before it could be sent is never heard of."""
        for game_id, seq in list(self._known.items()):
            if held.get(game_id) != seq:
                del self._known[game_id]
                if not self._unsent.pop(game_id, None):
                    self._ended.append(game_id)
        for game_id in sorted(self.lacks(held)):
            if (update := games.get(game_id)) and update.game.place_of(self.player) is not None:
                self._known[game_id], self._unsent[game_id] = held[game_id], update
        self._announce_any()

    def _announce_any(self) -> None:
        if self._ended or self._unsent:
            self._announce(self._message)

    def _message(self) -> bytes | None:
        message = None
        if self._ended:
            message = to_json(InvitationEndedMessage(self._ended.pop(0)))
        elif self._unsent:
            message = self._unsent.pop(next(iter(self._unsent))).invitation(self.player)
        self._announce_any()
        return message


class LiveInvitations:
    """The `invitations` table is the truth. A notice only says when to compare with it."""

    def __init__(self, store: GameStore, loader: GameLoader, tasks: Tasks) -> None:
        self._store, self._loader, self._tasks = store, loader, tasks
        self._watches: dict[str, list[InvitationWatch]] = {}
        self._comparisons = BatchLoader(self._compare, tasks)
        self._one_at_a_time = asyncio.Lock()
        """Or an older reading could be applied after a newer one."""

    async def watch(self, watch: InvitationWatch) -> None:
        """Returns once those that wait already have been announced."""
        self._watches.setdefault(watch.player, []).append(watch)
        await self._compare_soon(watch.player)

    def unwatch(self, watch: InvitationWatch) -> None:
        theirs = self._watches[watch.player]
        theirs.remove(watch)
        if not theirs:
            del self._watches[watch.player]

    def may_have_changed(self, player: str) -> None:
        if player in self._watches:
            self._tasks.spawn(self._compare_soon(player))

    async def recheck(self) -> None:
        for players in in_chunks(self._watches):
            await self._compare(players)

    async def _compare_soon(self, player: str) -> None:
        with suppress(Refusal):  # The next recheck makes up for it.
            await self._comparisons.ask(player)

    async def _compare(self, players: list[str]) -> list[None]:
        async with self._one_at_a_time:
            held = await self._store.invitations(players)
            watches = [
                (watch, held.get(player, {}))
                for player in set(players)
                for watch in self._watches.get(player, ())
            ]
            new = {game_id for watch, theirs in watches for game_id in watch.lacks(theirs)}
            games = {game.id: Update(game) for game in await self._loader.load_all(new)}
            for watch, theirs in watches:
                watch.update(theirs, games)
        return [None] * len(players)
