"""A drawing as SVG or as PNG.

In an SVG, words stay text, in whatever font the viewer has. A PNG uses a font from a package, since
a container has none of its own.
"""

import unicodedata
from collections.abc import Callable
from functools import cache, lru_cache
from importlib.resources import files
from io import BytesIO
from xml.etree.ElementTree import Element, SubElement, tostring

from PIL import Image, ImageDraw, ImageFont

from app.pictures.shapes import Box, Drawing, Name, Text
from boardroom.wire.text import MAX_NAME, skeleton

# Controls, invisible marks such as those that turn text around, and halves of a surrogate pair.
_UNSEEN = ("Cc", "Cf", "Cs")
_JOINERS = "\N{ZERO WIDTH JOINER}\N{ZERO WIDTH NON-JOINER}"  # Emoji and Persian need these.
_NOT_IN_XML = "\ufffe\uffff"
_MOST_ACCENTS = 3
"""On one letter. A taller pile would reach into the line above."""


_FONTS = "'Source Sans Pro', 'Segoe UI', Roboto, Helvetica, Arial, sans-serif"


_ANCHORS = {"start": "ls", "middle": "ms", "end": "rs"}
_IN_NO_FONT = "\uffff"
_SMOOTHING = 4


def as_svg(drawing: Drawing) -> bytes:
    size = {"width": drawing.width, "height": drawing.height}
    root = Element("svg", {"xmlns": "http://www.w3.org/2000/svg", "font-family": _FONTS})
    _set(root, role="img", viewBox=f"0 0 {drawing.width} {drawing.height}", **size)
    SubElement(root, "title").text = drawing.title
    for shape in drawing.shapes:
        match shape:
            case Box(x, y, width, height, colour, radius):
                box = SubElement(root, "rect")
                _set(box, x=x, y=y, width=width, height=height, rx=radius, fill=colour)
            case Text():
                _add_text(root, shape)
            case Name():
                _add_name(root, shape)
    document: bytes = tostring(root, "utf-8")
    return document


def _add_text(parent: Element, text: Text) -> None:
    element = SubElement(parent, "text")
    element.text = text.words
    _set(element, x=text.x, y=text.y, font_size=text.size, fill=text.colour)
    if text.anchor != "start":
        _set(element, text_anchor=text.anchor)
    if text.bold:
        _set(element, font_weight="bold")


def _add_name(parent: Element, name: Name) -> None:
    """An inner `svg` clips it, in case the viewer's font is wider than was guessed."""
    above = name.size * 5 // 4
    frame = SubElement(parent, "svg")
    _set(frame, x=name.x, y=name.y - above, width=name.width, height=above + name.size // 2)
    words = cut_to_fit(one_line(name.words) or name.fallback, name.width / name.size, _likely_ems)
    _add_text(frame, Text(0, above, words, name.size, name.colour, bold=True))


def _likely_ems(text: str) -> float:
    def ems(character: str) -> float:
        if unicodedata.category(character) in ("Mn", "Me", "Cf"):
            return 0
        if unicodedata.east_asian_width(character) in ("W", "F") or character in "MWmw@…":
            return 1
        return 0.72 if character.isupper() else 0.56

    return sum(map(ems, text))


def _set(element: Element, **attributes: object) -> None:
    element.attrib |= {name.replace("_", "-"): str(value) for name, value in attributes.items()}


def as_png(drawing: Drawing) -> bytes:
    image = Image.new("RGB", (drawing.width, drawing.height))
    for shape in drawing.shapes:
        match shape:
            case Box():
                _paint_box(image, shape)
            case Text():
                _paint_text(image, shape)
            case Name(x, y, words, size, colour, width, fallback):
                fitted = cut_to_fit(drawable(words) or fallback, width, _font(size, True).getlength)
                _paint_text(image, Text(x, y, fitted, size, colour, bold=True))
    file = BytesIO()
    image.save(file, "PNG", compress_level=3)
    return file.getvalue()


def drawable(name: str) -> str:
    """A name in the characters that the font has. Empty if that leaves no letter or digit of it.

    A letter that the font lacks becomes `?`. Any other such character, like an emoji, is left out.
    """
    line = one_line(name)
    if all(map(_is_in_font, line)):
        return line
    plain = "".join(c if _is_in_font(c) else unicodedata.normalize("NFKC", c) for c in line)
    shown = "".join(c if _is_in_font(c) else "?" * c.isalnum() for c in plain)
    return one_line(shown) if any(map(str.isalnum, shown)) else ""


def _paint_box(image: Image.Image, box: Box) -> None:
    mask = _rounded(box.width, box.height, box.radius) if box.radius else None
    image.paste(box.colour, (box.x, box.y, box.x + box.width, box.y + box.height), mask)


def _paint_text(image: Image.Image, text: Text) -> None:
    mask, left, top = _lettering(text.words, text.size, text.bold, text.anchor)
    image.paste(text.colour, (text.x + left, text.y + top), mask)


@cache
def _rounded(width: int, height: int, radius: int) -> Image.Image:
    """Drawn large and then shrunk, since Pillow does not smooth a curve."""
    large = Image.new("L", (width * _SMOOTHING, height * _SMOOTHING))
    corners = (0, 0, large.width - 1, large.height - 1)
    ImageDraw.Draw(large).rounded_rectangle(corners, radius * _SMOOTHING, fill=255)
    return large.reduce(_SMOOTHING)


@lru_cache(1024)
def _lettering(words: str, size: int, bold: bool, anchor: str) -> tuple[Image.Image, int, int]:
    """A stencil, and its offset from the anchor. Most words are the same in every picture."""
    font = _font(size, bold)
    left, top, right, bottom = map(int, font.getbbox(words, anchor=_ANCHORS[anchor]))
    mask = Image.new("L", (right - left, bottom - top))
    ImageDraw.Draw(mask).text((-left, -top), words, 255, font, _ANCHORS[anchor])
    return mask, left, top


@lru_cache(4096)
def _is_in_font(character: str) -> bool:
    """Pillow does not say, but it draws the same box for every character that is missing."""
    font = _font(16, True)
    return bytes(font.getmask(character)) != bytes(font.getmask(_IN_NO_FONT))


@cache
def _font(size: int, bold: bool) -> ImageFont.FreeTypeFont:
    weight = "Bold" if bold else "Regular"
    file = files("font_source_sans_pro") / "files" / f"SourceSansPro-{weight}.otf"
    # The basic layout needs no library of the system's, so each replica draws the same bytes.
    return ImageFont.truetype(
        BytesIO(file.read_bytes()), size, layout_engine=ImageFont.Layout.BASIC
    )


def one_line(name: str) -> str:
    """Of bounded length and height, and with nothing that XML forbids. Empty if it is blank."""
    kept, accents = "", 0
    for character in " ".join(name[: MAX_NAME + 1].split()):
        category = unicodedata.category(character)
        if character in _NOT_IN_XML or (category in _UNSEEN and character not in _JOINERS):
            continue
        if character not in _JOINERS:
            accents = accents + 1 if category.startswith("M") else 0
        if accents <= _MOST_ACCENTS:
            kept += character
    return kept.strip() if skeleton(kept) else ""


def cut_to_fit(text: str, width: float, width_of: Callable[[str], float]) -> str:
    if width_of(text) <= width:
        return text
    while text and width_of(text + "…") > width:
        text = text[:-1].rstrip()
    return text + "…"
