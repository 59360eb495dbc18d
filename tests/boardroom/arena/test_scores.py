import pytest

from boardroom.arena.plan import Plan
from boardroom.arena.scores import Score
from engine import RULESETS


@pytest.mark.parametrize(
    ("wins", "games", "interval"),
    [
        (50, 100, (0.4038, 0.5962)),
        (0, 10, (0, 0.2775)),
        (10, 10, (0.7225, 1)),
        (1, 4, (0.0456, 0.6994)),
    ],
)
def test_the_interval_is_wilsons(wins, games, interval):
    assert Score(games, wins).interval == pytest.approx(interval, abs=1e-4)


@pytest.mark.parametrize("seats", range(2, 7))
def test_every_bot_plays_every_deck_from_every_seat(seats):
    plan = Plan(("random",) * seats, RULESETS["mergers"], 3 * seats, 0, 1)
    games = range(plan.games)
    places = {(plan.deck(n), seat, bot) for n in games for seat, bot in enumerate(plan.seating(n))}
    assert len({deck for deck, _, _ in places}) == 3
    assert len(places) == 3 * seats * seats


def test_each_seed_has_its_own_decks():
    plans = [Plan(("random",) * 2, RULESETS["mergers"], 20, seed, 1) for seed in range(-2, 3)]
    assert len({plan.deck(game) for plan in plans for game in range(20)}) == 50
