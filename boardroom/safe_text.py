"""Other people's text, made safe to show."""


def printable(text: object) -> str:
    """One line, with anything that a terminal might obey written out as an escape."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in str(text))
