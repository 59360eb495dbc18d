"""Names stay text, whatever they hold."""

from xml.etree.ElementTree import fromstring

import pytest

from app.pictures.render import as_svg
from app.pictures.shapes import Drawing, Name

FAMILY = "\N{WOMAN}\N{ZERO WIDTH JOINER}\N{GIRL}"


def shown(name, width=1000):
    drawing = Drawing(1000, 50, "A name", (Name(0, 30, name, 20, "#ffffff", width, "Player 1"),))
    elements = list(fromstring(as_svg(drawing)).iter())
    assert [each.tag.partition("}")[2] for each in elements] == ["svg", "title", "svg", "text"]
    return elements[-1].text


@pytest.mark.parametrize(
    "name",
    ["</text><script>a()</script>", '" onload="a()', "&amp; ]]> <!--", "王小明", "محمد", FAMILY],
)
def test_a_name_is_kept_as_it_was_typed(name):
    assert shown(name) == name


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("a\x00\x1b\x7fb", "ab"),
        ("a\r\n\tb\u2028c", "a b c"),
        ("a\ufffe\uffff\ud800b", "ab"),
        ("\N{RIGHT-TO-LEFT OVERRIDE}ada", "ada"),
        ("a" + "\u0301" * 30 + "b", "a\u0301\u0301\u0301b"),
        ("a" + "\u0301\u200d" * 5, "a" + "\u0301\u200d" * 3),
        ("\uffff", "Player 1"),
    ],
    ids=ascii,
)
def test_what_would_break_the_file_or_the_line_is_left_out(name, expected):
    assert shown(name) == expected


def test_a_long_name_is_cut_and_says_so():
    assert shown("王" * 1_000_000, width=100) == "王王王王…"
