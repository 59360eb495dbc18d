"""Asking for a game's analysis, and reading it."""

from collections.abc import Sequence
from functools import partial
from math import ceil

from app.analysis.store import AnalysisStore, Asked, Stored
from app.games.loader import GameLoader
from app.games.output.secret_filter import check_has_no_secrets
from app.players.tokens import Caller, id_of
from app.runtime import clock
from app.runtime.limits import Limits
from boardroom.wire.problems import Refusal

_MOST_WAITING, _MOST_IN_A_DAY = 3, 30


class Analyses:
    """Each answer is the JSON of an `Analysis`."""

    def __init__(self, store: AnalysisStore, loader: GameLoader, limits: Limits) -> None:
        self._store, self._loader, self._limits = store, loader, limits

    async def ask(self, caller: Caller, game_id: str) -> bytes:
        game = await self._loader.load_visible(game_id, caller.id, None)
        if game.seat_of(caller.id) is None:
            raise Refusal("not_a_player", "only those who played a game can ask for its analysis")
        check_has_no_secrets(game)
        now = clock.now()
        check = partial(check_allowance, self._limits, now)
        return _as_json(await self._store.ask(game.id, caller.id, now, now - clock.DAY, check))

    async def read(self, game_id: str, viewer: Caller | None, invite: str | None) -> bytes:
        game = await self._loader.load_visible(game_id, id_of(viewer), invite)
        check_has_no_secrets(game)
        if (stored := await self._store.find(game.id)) is None:
            detail = "no one has asked for this analysis; a player of the game can, with POST"
            raise Refusal("analysis_not_found", detail)
        return _as_json(stored)


def check_allowance(limits: Limits, now: clock.Millis, in_the_last_day: Sequence[Asked]) -> None:
    if len(in_the_last_day) >= limits.quota(_MOST_IN_A_DAY):
        wait = ceil((min(asked.at for asked in in_the_last_day) + clock.DAY - now) / 1000)
        detail = f"a player may ask for {_MOST_IN_A_DAY} analyses a day; try again in {wait} s"
        raise Refusal("rate_limited", detail, retry_after=wait)
    if sum(asked.status != "done" for asked in in_the_last_day) >= limits.quota(_MOST_WAITING):
        detail = f"you have {_MOST_WAITING} analyses waiting; ask again when one of them is done"
        raise Refusal("too_many_analyses", detail)


def _as_json(stored: Stored) -> bytes:
    return f'{{"status":"{stored.status}","moves":{stored.moves}}}'.encode()
