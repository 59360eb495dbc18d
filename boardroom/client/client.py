"""Every operation of the HTTP API, as a method."""

from contextlib import AbstractAsyncContextManager
from typing import Literal, Self

from boardroom.client.calls.account import AccountCalls
from boardroom.client.calls.admin import AdminCalls
from boardroom.client.calls.lobby import LobbyCalls
from boardroom.client.calls.play import PlayCalls
from boardroom.client.calls.players import PlayerCalls
from boardroom.client.calls.review import ReviewCalls
from boardroom.client.calls.site import SiteCalls
from boardroom.client.calls.slow import SlowGameCalls
from boardroom.client.calls.table import TableCalls
from boardroom.client.calls.tournaments import TournamentCalls
from boardroom.client.calls.webhooks import WebhookCalls
from boardroom.client.socket import Socket
from boardroom.client.transport import Transport
from boardroom.wire.presence import Terms
from engine import to_json


class Client(
    AccountCalls,
    PlayerCalls,
    SiteCalls,
    LobbyCalls,
    TableCalls,
    PlayCalls,
    SlowGameCalls,
    ReviewCalls,
    TournamentCalls,
    AdminCalls,
    WebhookCalls,
):
    """One caller of one server: a player if it has a token, and otherwise a spectator.

    `timeout` is in seconds. A request that meets a passing fault is sent again up to `retries`
    times, where that is safe. Whatever fails in the end raises a `ClientError`.
    """

    def __init__(
        self, url: str, token: str | None = None, *, timeout: float = 30, retries: int = 3
    ) -> None:
        self._transport = Transport(url, token, timeout, retries)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        await self._transport.close()

    @property
    def url(self) -> str:
        return self._transport.url

    @property
    def token(self) -> str | None:
        return self._transport.token

    def socket(
        self,
        *,
        news: Literal["all", "turns"] = "all",
        accepting: bool = False,
        terms: Terms | None = None,
    ) -> AbstractAsyncContextManager[Socket]:
        """Open a socket, which carries all of the player's games.

        With `turns`, their news waits until the player must act.
        With `accepting`, a player of kind `bot` is listed as one who takes invitations, and the
        list shows any `terms`.
        """
        query = {} if news == "all" else {"news": str(news)}
        if accepting:
            query["accepting"] = "true"
        if terms:
            query["terms"] = to_json(terms).decode()
        return Socket._open(self._transport, query)
