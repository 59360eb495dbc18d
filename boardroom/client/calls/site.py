"""What a server offers, and how it is doing."""

from dataclasses import dataclass

from boardroom.client.calls.base import Calls, segment
from boardroom.wire import players
from boardroom.wire.rulesets import Ruleset, Rulesets


@dataclass(frozen=True, slots=True)
class _Health:
    status: str


class SiteCalls(Calls):
    async def get_site(self) -> players.Site:
        """Whether sign-up is open, whether reading needs a token, and the server's version."""
        return await self._call(players.Site, "GET", "/v1/site")

    async def list_rulesets(self) -> tuple[Ruleset, ...]:
        return (await self._call(Rulesets, "GET", "/v1/rulesets")).items

    async def get_ruleset(self, ruleset_id: str) -> Ruleset:
        return await self._call(Ruleset, "GET", f"/v1/rulesets/{segment(ruleset_id)}")

    async def list_bots(self) -> tuple[players.HouseBot, ...]:
        return (await self._call(players.HouseBots, "GET", "/v1/bots")).items

    async def check_health(self) -> None:
        """Raise unless the server's process lives."""
        await self._call(_Health, "GET", "/healthz")

    async def check_readiness(self) -> None:
        """Raise unless the server can serve."""
        await self._call(_Health, "GET", "/readyz")

    async def get_metrics(self) -> str:
        """Prometheus's text format. The client's token must be the server's metrics token."""
        return (await self._transport.request("GET", "/metrics")).text
