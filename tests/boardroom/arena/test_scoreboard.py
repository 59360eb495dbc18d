import json
from random import Random

import pytest

from boardroom.arena.entrants import entrant
from boardroom.arena.plan import BotResult, Plan
from boardroom.arena.referee import referee
from boardroom.arena.scoreboard import Score, Scoreboard
from engine import RULESETS


def score_of(wins_by_deck):
    score = Score()
    for deck, wins in enumerate(wins_by_deck):
        for win in wins:
            score.add(BotResult(0, win, 0, 0, 0, None), deck)
    return score


@pytest.mark.parametrize(
    ("wins", "games", "interval"),
    [
        (50, 100, (0.4038, 0.5962)),
        (0, 10, (0, 0.2775)),
        (10, 10, (0.7225, 1)),
        (1, 4, (0.0456, 0.6994)),
    ],
)
def test_on_decks_of_their_own_the_interval_is_wilsons(wins, games, interval):
    decks = [[1]] * wins + [[0]] * (games - wins)
    assert score_of(decks).interval == pytest.approx(interval, abs=1e-4)


def test_games_that_their_deck_decides_count_as_one():
    shared, alone = score_of([[1] * 4, [0] * 4] * 50), score_of([[1], [0]] * 50)
    assert shared.interval == pytest.approx(alone.interval, abs=1e-3)


def test_decks_that_agree_never_narrow_the_interval():
    shared, alone = score_of([[1, 0]] * 49 + [[1, 1], [0, 0]]), score_of([[1], [0]] * 51)
    assert shared.interval == pytest.approx(alone.interval)


def test_the_interval_holds_the_true_share_when_decks_favour_a_bot():
    """Each deck gives the bot a chance of 5% or 95%. Counted as independent, 3 in 10 would miss."""
    rng, held = Random(0), 0
    for _ in range(400):
        odds = rng.choices([0.05, 0.95], k=30)
        low, high = score_of([[rng.random() < p for _ in range(4)] for p in odds]).interval
        held += low < 0.5 < high
    assert held >= 0.93 * 400


@pytest.mark.parametrize(
    ("bots", "decks"),
    [
        ("steady,steady,steady,steady", 12),
        ("steady, Steady", 12),
        ("mine.py:choose,./mine.py : choose", 12),
        ("exec:sh bot,EXEC: sh  'bot'", 12),
        ("steady,shark,steady,shark", 6),
        ("mine.py:choose,mine.py:other", 6),
        ("steady,steady,shark,shark", 3),
    ],
)
def test_equal_bots_never_meet_a_deck_in_the_same_seats_twice(bots, decks):
    plan = Plan(tuple(bots.split(",")), RULESETS["mergers"], 12, 0, 1)
    assert len({plan.deck(game) for game in range(12)}) == decks


@pytest.mark.parametrize(("first", "repeats"), [("steady", 0), ("copy.py:choose", 3)])
def test_a_game_that_bots_who_play_alike_repeat_counts_once(first, repeats):
    plan = Plan((first, "steady"), RULESETS["mergers"], 6, 0, 1)
    scoreboard = Scoreboard(plan)
    for number in range(plan.games):
        scoreboard.add(referee(plan, number, [entrant("steady", 1)] * 2))
    figures = json.loads(scoreboard.as_json())
    assert figures["repeats"] == repeats
    assert ("3 of the games repeated another" in scoreboard.as_text()) == bool(repeats)
    if repeats:
        assert figures["bots"][0]["interval"] == pytest.approx([0.1253, 0.8747], abs=1e-4)


@pytest.mark.parametrize("seats", range(2, 7))
def test_every_bot_plays_every_deck_from_every_seat(seats):
    plan = Plan(("steady",) + ("random",) * (seats - 1), RULESETS["mergers"], 3 * seats, 0, 1)
    games = range(plan.games)
    places = {(plan.deck(n), seat, bot) for n in games for seat, bot in enumerate(plan.seating(n))}
    assert len({deck for deck, _, _ in places}) == 3
    assert len(places) == 3 * seats * seats


def test_each_seed_has_its_own_decks():
    plans = [Plan(("steady", "random"), RULESETS["mergers"], 20, seed, 1) for seed in range(-2, 3)]
    assert len({plan.deck(game) for plan in plans for game in range(20)}) == 50
