"""Drawing with Pillow."""

from io import BytesIO

import pytest
from PIL import Image

from app.pictures.render import as_png, drawable
from app.pictures.shapes import Box, Drawing, Name, Text


def image_of(*shapes):
    return Image.open(BytesIO(as_png(Drawing(400, 100, "", shapes))), formats=["PNG"])


def name(words):
    return Name(100, 60, words, 24, "#ffffff", 200, "Player 1")


def test_a_box_has_its_place_its_colour_and_round_corners():
    image = image_of(Box(10, 20, 40, 30, "#d55e00", 8))
    assert image.getbbox() == (10, 20, 50, 50)
    assert (image.getpixel((30, 35)), image.getpixel((10, 20))) == ((213, 94, 0), (0, 0, 0))


@pytest.mark.parametrize(("anchor", "share"), [("start", 0), ("middle", 0.5), ("end", 1)])
def test_text_stands_on_its_baseline_at_its_anchor(anchor, share):
    left, _, right, bottom = image_of(Text(200, 60, "HHHH", 24, "#ffffff", anchor)).getbbox()
    assert (left + share * (right - left), bottom) == (pytest.approx(200, abs=3), 60)


@pytest.mark.parametrize(
    ("typed", "drawn"),
    [
        ("José Łukasz Nguyễn", "José Łukasz Nguyễn"),
        ("Наташа Ωμέγα", "Наташа Ωμέγα"),
        (":-)", ":-)"),
        ("Ada 🎲 L", "Ada L"),
        ("𝓐𝓭𝓪", "Ada"),
        ("Ada 王", "Ada ?"),
        ("王小明", ""),
    ],
)
def test_a_name_keeps_what_the_font_has(typed, drawn):
    assert drawable(typed) == drawn


@pytest.mark.parametrize("words", ["王小明", "🎲", "\uffff", "\x00", "\u200d"], ids=ascii)
def test_a_name_with_nothing_to_draw_gives_way_to_its_fallback(words):
    assert image_of(name(words)).tobytes() == image_of(name("Player 1")).tobytes()


@pytest.mark.parametrize(
    "words",
    ["W" * 40, "W" * 1_000_000, "a\nb\nc", "a" + "\u0301" * 39, "a\ud800", "a" + "\ufdfa" * 39],
    ids=["wide", "long", "lines", "accents", "surrogate", "ligatures"],
)
def test_a_name_stays_in_its_place(words):
    left, top, right, bottom = image_of(name(words)).getbbox()
    assert 100 <= left < right <= 300
    assert 30 <= top < bottom <= 70
