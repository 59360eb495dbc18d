import pytest

from app.presence.sightings import Sighting

T = 1_000_000


@pytest.mark.parametrize("seen", [Sighting(request=T), Sighting(socket=T), Sighting(T, T - 5000)])
def test_a_player_is_online_for_15_seconds_after_a_request_or_a_socket(seen):
    assert seen.is_online(T + 14_999)
    assert not seen.is_online(T + 15_000)


@pytest.mark.parametrize(
    ("seen", "patience"),
    [
        (Sighting(socket=T), 15_000),
        (Sighting(request=T - 1, socket=T), 15_000),
        (Sighting(request=T, socket=T - 1), 120_000),
        (Sighting(request=T), 120_000),
    ],
)
def test_one_who_polls_is_waited_for_longer_than_one_whose_socket_closed(seen, patience):
    assert not seen.has_left(T + patience - 1)
    assert seen.has_left(T + patience)


def test_only_the_part_of_an_outage_since_the_player_was_seen_is_forgiven():
    outages = [(T - 90_000, T - 80_000), (T - 1000, T + 2000), (T + 5000, T + 65_000)]
    assert not Sighting(socket=T).has_left(T + 76_999, outages)
    assert Sighting(socket=T).has_left(T + 77_000, outages)
