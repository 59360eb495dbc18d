"""Reading a server's `/metrics`."""

from prometheus_client.parser import text_string_to_metric_families

from tests.support.callers import eventually
from tests.support.servers import METRICS_TOKEN


async def scrape(caller):
    reply = await caller.with_token(METRICS_TOKEN).get("/metrics")
    assert reply.is_success, reply.text
    return reply.text


async def figure(caller, name, **labels):
    """The sum of the samples of `boardroom_NAME` that have these labels."""
    families = text_string_to_metric_families(await scrape(caller))
    return sum(
        sample.value
        for family in families
        for sample in family.samples
        if sample.name == f"boardroom_{name}" and labels.items() <= sample.labels.items()
    )


async def until_sockets_are(caller, count):
    async def look():
        return await figure(caller, "sockets") == count

    await eventually(look)
