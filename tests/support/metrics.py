"""Reading a server's `/metrics`."""

from prometheus_client.parser import text_string_to_metric_families

from tests.support.callers import eventually


async def figure(caller, name, **labels):
    """The sum of the samples of `boardroom_NAME` that have these labels."""
    families = text_string_to_metric_families((await caller.get("/metrics")).text)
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
