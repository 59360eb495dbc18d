"""A drawing as SVG. Its words stay text, in whatever font the viewer has."""

import unicodedata
from xml.etree.ElementTree import Element, SubElement, tostring

from app.pictures.names import cut_to_fit, one_line
from app.pictures.shapes import Box, Drawing, Name, Text

_FONTS = "'Source Sans Pro', 'Segoe UI', Roboto, Helvetica, Arial, sans-serif"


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
