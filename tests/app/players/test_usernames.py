"""The form in which usernames and passwords are compared is the same on every Python."""

import unicodedata
from hashlib import sha256

import pytest
import unicodedata2
from argon2 import PasswordHasher

from app.players import passwords
from boardroom.wire import unicode_14
from boardroom.wire.text import one_line, skeleton

AS_PYTHON_3_11_HAS_IT = "3d6755dcd47de76af03fef5ea3d0af1497732623c5ae73c4b02c049d678cccb9"
MODIFIER_FROM_UNICODE_15 = "\U0001e030"


@pytest.mark.parametrize(
    "unicode", [unicodedata, unicodedata2], ids=["this Python's", "the newest"]
)
def test_no_character_has_another_form_in_a_later_unicode(monkeypatch, unicode):
    monkeypatch.setattr(unicode_14, "unicodedata", unicode)
    characters = map(chr, [*range(0xD800), *range(0xF900, 0x20000), *range(0x2F800, 0x2FB00)])
    text = "".join(f"a{character}\u0323" for character in characters)
    forms = skeleton(text) + unicode_14.normalize("NFC", text)
    assert sha256(forms.encode()).hexdigest() == AS_PYTHON_3_11_HAS_IT


def test_a_name_that_a_later_unicode_would_compose_is_kept_as_typed(monkeypatch):
    monkeypatch.setattr(unicode_14, "unicodedata", unicodedata2)
    name = "\U000105d2\u0307"
    assert unicodedata2.normalize("NFC", name) != name == one_line(name, 40)


def test_a_password_that_a_later_python_once_hashed_still_opens(monkeypatch):
    monkeypatch.setattr(passwords, "unicodedata", unicodedata2)
    typed = f"password {MODIFIER_FROM_UNICODE_15}"
    stored = PasswordHasher(1, 8, 1).hash(unicodedata2.normalize("NFKC", typed))
    assert [passwords._matches(each, stored) for each in (typed, "password")] == [True, False]
