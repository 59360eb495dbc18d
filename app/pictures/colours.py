"""The colours of the web client's dark theme. A chain's own comes from its ruleset."""

PAGE = "#0c121c"
CARD = "#17202f"
INSET = "#232f43"
LOOSE = "#9aa1ad"
INK = "#edf1f7"
SOFT_INK = "#a7b3c6"
GOLD = "#f5b83d"


def ink_on(colour: str) -> str:
    """Black or white, whichever is the easier to read."""
    red, green, blue = bytes.fromhex(colour[1:])
    return "#000000" if 0.3 * red + 0.59 * green + 0.11 * blue > 100 else "#ffffff"
