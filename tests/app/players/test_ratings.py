"""How ratings follow from ranks."""

from hypothesis import given
from hypothesis import strategies as st
from openskill.models import PlackettLuce

from app.players.ratings import Rating, rate, rate_forfeit, rate_without


def rating(mu, sigma):
    return Rating(mu, sigma, 1000 + round(40 * (mu - 3 * sigma)))


RATINGS = st.builds(rating, st.floats(10, 45), st.floats(1, 25 / 3))


@given(st.lists(st.integers(0, 3), min_size=2, max_size=5), st.none() | RATINGS)
def test_among_equals_a_better_rank_earns_more_and_the_same_rank_the_same(cash, equal):
    ranks = {f"p{n}": 1 + sum(other > own for other in cash) for n, own in enumerate(cash)}
    after = rate(ranks, dict.fromkeys(ranks, equal) if equal else {})
    for one in ranks:
        for other in ranks:
            if ranks[one] < ranks[other]:
                assert after[one].mu > after[other].mu
                assert after[one].rating >= after[other].rating + (equal is None)
            elif ranks[one] == ranks[other]:
                assert after[one] == after[other]


@given(st.lists(RATINGS, min_size=2, max_size=6), st.randoms())
def test_a_game_without_ties_is_rated_by_the_model_alone(ratings, chance):
    ranks, model = chance.sample(range(1, len(ratings) + 1), len(ratings)), PlackettLuce()
    expected = model.rate([[model.rating(old.mu, old.sigma)] for old in ratings], ranks=ranks)
    after = rate(dict(enumerate(ranks)), dict(enumerate(ratings)))
    assert [after[n].rating for n in range(len(ranks))] == [
        rating(new.mu, new.sigma).rating for (new,) in expected
    ]


@given(st.lists(RATINGS, min_size=2, max_size=6))
def test_a_forfeit_costs_all_who_resigned_and_raises_no_one(ratings):
    before = dict(enumerate(ratings))
    after = rate_forfeit({player: player + 1 for player in before}, before)
    assert after.pop(0) == before[0]
    for player, new in after.items():
        assert new.mu < before[player].mu
        assert new.rating <= before[player].rating


@given(st.lists(RATINGS, min_size=2, max_size=6))
def test_a_win_that_is_left_out_earns_its_winner_nothing_and_costs_the_rest_the_same(ratings):
    before, last = dict(enumerate(ratings)), len(ratings) - 1
    ranks = {player: player + 1 for player in before}
    usual, after = rate(ranks, before), dict(rate_without(ranks, before, {(0, last)}))
    del ranks[last]
    alone = rate(ranks, before)[0] if len(ranks) > 1 else before[0]
    assert after.pop(0).rating == min(alone.rating, usual[0].rating)
    assert after.items() <= usual.items()
