"""JSON that is found again by an object's identity."""

import json

from app.runtime.json_cache import json_list, json_of
from engine import Dispose, dump


def test_an_object_never_gets_the_text_of_an_earlier_one_at_its_address():
    for sold in range(20_000):  # More than it keeps.
        assert json.loads(json_of(Dispose(sold, 0)))["sell"] == sold


def test_a_list_may_mix_what_is_known_with_what_is_new():
    known, new = Dispose(1, 0), Dispose(2, 2)
    json_of(known)
    assert json.loads(json_list([known, new, None])) == [dump(known), dump(new), None]
    assert json_list([]) == b"[]"
