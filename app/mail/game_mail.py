"""The jobs that send mail about a game: a turn, its reminder, an invitation or a round.

Each looks at the game afresh whenever it is tried, so a mail that has waited for a dead mail server
is not sent once its turn has been taken.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from app.db.database import Row
from app.games.game import Game
from app.games.loader import GameLoader
from app.games.store.changes import ChangeStore
from app.jobs.runner import Work
from app.jobs.store import Claim, Job, Retry
from app.mail import limits
from app.mail.letters import Letters
from app.mail.outbox import AT_ONCE, Outbox, data_of
from app.mail.store import MailStore
from app.mail.timing import Call, mail_time, reminder_time
from app.players.store.mail import GAME_MAIL
from app.runtime import clock
from app.runtime.clock import Millis
from engine import to_json
from engine.internal import Reader

_read = Reader(Call)


class _Seen(NamedTuple):
    """What a group of jobs is about, by id, as it was read just after `at`."""

    at: Millis
    players: Mapping[str, Row]
    games: Mapping[str, Game]
    last_moves: Mapping[str, Mapping[int, int]]


class GameMailer:
    at_once = AT_ONCE

    def __init__(
        self,
        store: MailStore,
        loader: GameLoader,
        past: ChangeStore,
        letters: Letters,
        outbox: Outbox,
        turn_delay: Millis,
    ) -> None:
        self._store, self._loader, self._past = store, loader, past
        self._outbox, self._turn_delay = outbox, turn_delay
        self._letter_for = {
            "turn.started": letters.turn,
            "reminder": letters.reminder,
            "invitation.created": letters.invitation,
            "round.seated": letters.round,
        }

    async def prepare(self, claims: Sequence[Claim]) -> Iterable[Work]:
        calls = [data_of(claim, _read) for claim in claims]
        at, ids = clock.now(), {call.game for call in calls if call}
        seen = _Seen(
            at,
            await self._store.players({call.player for call in calls if call}),
            {game.id: game for game in await self._loader.load_all(ids)},
            await self._past.last_moves(ids),
        )
        return [self._work(claim, call, seen) for claim, call in zip(claims, calls, strict=True)]

    async def _work(self, claim: Claim, call: Call | None, seen: _Seen) -> Retry | None:
        if call is None or (game := seen.games.get(call.game)) is None:
            return None
        player = seen.players.get(call.player)
        if not (player and player.email and player.turn_mails and player.standing == "active"):
            return None
        due = mail_time(call, game, seen.last_moves.get(game.id, {}), self._turn_delay)
        if due is None or due > seen.at:
            return None if due is None else Retry(due, counts=False)
        most = limits.on_calls(call, game.host, seen.at)
        if not await self._store.is_within(claim.key, seen.at, *most):
            return None
        if (code := await self._store.new_code(player.id, "unsubscribe", player.email)) is None:
            return Retry(seen.at, counts=False)  # Their address has just changed.
        letter = self._letter_for[call.type](game, player.id, code)
        outcome = await self._outbox.send(claim, due, player.email, letter, code)
        if outcome == "sent" and call.type == "turn.started":
            await self._remind_later(claim, call, game)
        return outcome if isinstance(outcome, Retry) else None

    async def _remind_later(self, claim: Claim, call: Call, game: Game) -> None:
        if (due := reminder_time(game)) and due > clock.now():
            data = to_json(replace(call, type="reminder")).decode()
            await self._store.queue(Job(GAME_MAIL, f"reminder:{claim.key}", due, data))
