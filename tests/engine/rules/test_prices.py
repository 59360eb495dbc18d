import pytest

from tests.engine.positions import chain, position, solid

CHEAP_PRICES = {2: 200, 3: 300, 4: 400, 5: 500, 6: 600, 10: 600, 11: 700, 20: 700}
CHEAP_PRICES |= {21: 800, 30: 800, 31: 900, 40: 900, 41: 1000, 90: 1000}
PREMIUMS = {"toro": 0, "lucius": 0, "worldlywise": 100, "amore": 100, "festivus": 100}
PREMIUMS |= {"continuum": 200, "imperative": 200}


@pytest.mark.parametrize(("name", "premium"), PREMIUMS.items())
def test_price_and_bonuses_follow_from_size_and_tier(name, premium):
    for size, cheap in CHEAP_PRICES.items():
        seen, price = chain(position(solid(name[0].upper(), size)), name), cheap + premium
        assert (seen.size, seen.price) == (size, price)
        assert (seen.majority_bonus, seen.minority_bonus) == (10 * price, 5 * price)


def test_a_chain_off_the_board_has_no_price():
    seen = chain(position(), "toro")
    assert (seen.size, seen.price, seen.majority_bonus, seen.minority_bonus) == (0, *[None] * 3)
