"""Noticing that a file of the user's has the name of one of our packages, `engine` or `app`."""

from importlib.util import find_spec
from pathlib import Path

from boardroom.safe_text import printable

_OUR_FOLDER = Path(__file__).resolve().parents[1]


class NameClash(ImportError):
    """Its message is one line, which names the user's file."""

    def __init__(self, theirs: Path) -> None:
        package = f"Boardroom's own `{theirs.stem}` package"
        advice = f"rename it, say to my_{theirs.name}"
        super().__init__(printable(f"{theirs} has the same name as {package}; {advice}"))


def check_is_ours(package: str) -> None:
    """Raise `NameClash` if importing a package would give something else. Nothing is imported."""
    if spec := find_spec(package):
        places = spec.submodule_search_locations or [spec.origin or package]
        if (found := Path(next(iter(places))).resolve()) != _OUR_FOLDER / package:
            raise NameClash(found)


def namesake_in(folder: Path, package: str) -> Path | None:
    """The user's own module or package of this name, in a folder."""
    if folder == _OUR_FOLDER:
        return None
    if (folder / package / "__init__.py").is_file():
        return folder / package
    return file if (file := folder / f"{package}.py").is_file() else None
