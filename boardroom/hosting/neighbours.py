"""The modules that lie beside a bot's file."""

import ast
import sys
from collections.abc import Iterator
from contextlib import suppress
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path

import engine
from boardroom.name_clashes import NameClash, namesake_in


def make_importable(bot: Path) -> None:
    """Let a bot import its neighbours. Raises `NameClash` if it needs an `engine` of its own."""
    folder = bot.parent
    if (theirs := namesake_in(folder, "engine")) and _uses_own_engine(bot, theirs):
        raise NameClash(theirs)
    if str(folder) not in sys.path:
        sys.path.append(str(folder))  # Last, so that a `random.py` there displaces nothing.
    if namesake_in(folder, "app"):
        sys.meta_path.insert(0, _TheirApp(folder))


class _TheirApp:
    """Finds the bot's `app` before the server's, which no bot has a use for."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        return PathFinder.find_spec(name, [str(self._folder)]) if name == "app" else None


def _uses_own_engine(bot: Path, theirs: Path) -> bool:
    """`import engine` always gives ours, which is right unless the bot wants a name of theirs."""
    wanted = {name for tree in _trees_from(bot) for name in _taken_from_engine(tree)}
    source = theirs / "__init__.py" if theirs.is_dir() else theirs
    their_names = {getattr(node, "name", None) for node in _parsed(source).body}
    return any(name in their_names or not hasattr(engine, name) for name in wanted)


def _trees_from(bot: Path) -> Iterator[ast.Module]:
    """The bot's code, and that of the neighbours that it imports, however indirectly."""
    files = [bot]
    for file in files:
        yield (tree := _parsed(file))
        for name in _imported(tree) - {"engine"}:
            if (neighbour := bot.with_name(f"{name}.py")).is_file() and neighbour not in files:
                files.append(neighbour)


def _imported(tree: ast.Module) -> set[str]:
    names: set[str] = set()
    for node in ast.walk(tree):
        match node:
            case ast.Import(aliases):
                names.update(alias.name for alias in aliases)
            case ast.ImportFrom(str(module)):
                names.add(module)
    return names


def _taken_from_engine(tree: ast.Module) -> Iterator[str]:
    imports = (node for node in ast.walk(tree) if isinstance(node, ast.Import))
    bound = {a.asname or a.name for node in imports for a in node.names if a.name == "engine"}
    yield from (name.split(".")[1] for name in _imported(tree) if name.startswith("engine."))
    for node in ast.walk(tree):
        match node:
            case ast.ImportFrom("engine", aliases):
                yield from (alias.name for alias in aliases if alias.name != "*")
            case ast.Attribute(ast.Name(name), attribute) if name in bound:
                yield attribute


def _parsed(file: Path) -> ast.Module:
    """Empty for a file with a fault in it, which is reported when the file is run."""
    with suppress(OSError, SyntaxError, ValueError):
        return ast.parse(file.read_bytes())
    return ast.Module([], [])
