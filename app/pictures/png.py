"""A drawing as PNG. It uses a font from a package, since a container has none of its own."""

import unicodedata
from functools import cache, lru_cache
from importlib.resources import files
from io import BytesIO

from PIL import Image, ImageDraw, ImageFont

from app.pictures.names import cut_to_fit, one_line
from app.pictures.shapes import Box, Drawing, Name, Text

_ANCHORS = {"start": "ls", "middle": "ms", "end": "rs"}
_IN_NO_FONT = "\uffff"
_SMOOTHING = 4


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
