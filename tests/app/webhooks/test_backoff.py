"""When a delivery is tried again."""

from itertools import pairwise

from app.webhooks.backoff import next_attempt

HOUR = 3_600_000


def test_pauses_double_every_other_time_up_to_an_hour_for_a_day():
    times = [0]
    while (again := next_attempt(0, len(times), times[-1])) is not None:
        times.append(again)
    pauses = [later - earlier for earlier, later in pairwise(times)]
    assert pauses[:7] == [1000, 1000, 2000, 2000, 4000, 4000, 8000]
    assert (pauses == sorted(pauses), pauses[-1]) == (True, HOUR)
    assert times[-2] < 24 * HOUR <= times[-1]
    assert len(times) == 47  # As the manual says.
