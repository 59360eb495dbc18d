"""How many analyses a player may ask for."""

import pytest

from app.analysis.service import check_allowance
from app.analysis.store import Asked
from app.runtime.limits import Limits
from boardroom.wire.problems import Refusal

HOUR = 3_600_000
NOW = 100 * HOUR


def refusal_after(asked, *, limited=True):
    try:
        check_allowance(Limits(enabled=limited), NOW, asked)
    except Refusal as refusal:
        return refusal.code, refusal.problem.retry_after
    return None


@pytest.mark.parametrize(
    ("statuses", "expected"),
    [
        (["queued", "running", "done"], None),
        (["queued", "running", "queued"], ("too_many_analyses", None)),
        (["done"] * 29, None),
    ],
)
def test_only_unfinished_analyses_count_as_waiting(statuses, expected):
    assert refusal_after([Asked(status, NOW) for status in statuses]) == expected


def test_a_full_day_waits_until_its_oldest_request_is_a_day_old():
    asked = [Asked("done", NOW - HOUR)] * 29 + [Asked("done", NOW - 23 * HOUR)]
    assert refusal_after(asked) == ("rate_limited", 3600)
    assert refusal_after(asked, limited=False) is None
