"""When a delivery is tried again."""

from itertools import pairwise

import pytest

from app.webhooks.backoff import asked_to_wait_until, next_attempt

HOUR = 3_600_000
NOW = 1_767_225_600_000  # Thursday, 1 January 2026


def attempts_with(chance):
    times = [0]
    while (again := next_attempt(0, len(times), times[-1], chance)) is not None:
        times.append(again)
    return times


def test_pauses_double_every_other_time_up_to_an_hour_for_three_days():
    times = attempts_with(0)
    pauses = [later - earlier for earlier, later in pairwise(times)]
    assert pauses[:7] == [1000, 1000, 2000, 2000, 4000, 4000, 8000]
    assert (pauses == sorted(pauses), pauses[-1]) == (True, HOUR)
    assert times[-2] < 72 * HOUR <= times[-1]


def test_jitter_lengthens_a_pause_by_up_to_a_quarter():
    assert [next_attempt(0, 50, 0, chance) / HOUR for chance in (0, 0.5, 1)] == [1, 1.125, 1.25]
    assert [len(attempts_with(chance)) for chance in (1, 0)] == [81, 95]  # As the manual says.


@pytest.mark.parametrize(
    ("header", "wait"),
    [
        ("30", 30_000),
        (" 1.5 ", 1500),
        ("Thu, 01 Jan 2026 01:00:00 GMT", HOUR),
        ("Thu Jan  1 01:00:00 2026", HOUR),
        pytest.param("9" * 5000, 24 * HOUR, id="endless"),
        ("Wed, 31 Dec 2025 23:00:00 GMT", None),
        ("Thu, 99 Jan 2026 01:00:00 GMT", None),
        *((header, None) for header in ("", "0", "-5", "nan", "soon")),
    ],
)
def test_retry_after_is_seconds_or_a_date_and_gets_a_day_at_most(header, wait):
    assert asked_to_wait_until(header, NOW) == (wait and NOW + wait)
