"""From a `BOT` on a command line to something that can play."""

import importlib.util
import inspect
import os
import shlex
import shutil
import sys
import traceback
from collections.abc import Hashable
from pathlib import Path
from types import ModuleType
from typing import cast

from boardroom.bots.house import HOUSE_BOTS, Bot
from boardroom.hosting.exec_bot import Program
from boardroom.hosting.faults import BadBot, summary
from boardroom.hosting.neighbours import make_importable
from boardroom.name_clashes import NameClash
from engine.internal import quoted

_PROGRAM = "exec:"


def load_bot(spelling: str) -> Bot | Program:
    """A house bot's name, `FILE.py:FUNCTION` or `exec:COMMAND`. Raises `BadBot`.

    A file's code is run, in this process. A program is only looked for.
    """
    if name := house_name(spelling):
        return HOUSE_BOTS[name].choose
    if program := program_of(spelling):
        return program
    file, function = _file_and_function(spelling)
    if file.lower().endswith(".py") and function:
        return _function(Path(file).expanduser(), function)
    if (file := spelling.strip().removesuffix(":")).lower().endswith(".py"):
        raise BadBot(f"say which function of {file} plays, as in {file}:choose")
    forms = f"{', '.join(HOUSE_BOTS)}, FILE.py:FUNCTION or exec:COMMAND"
    raise BadBot(f"{quoted(spelling)} is not a bot; use {forms}")


def short_name(spelling: str) -> str:
    """`steady`, or `mine` for `bots/mine.py:choose` and for `exec:node bots/mine.js`."""
    if program := program_of(spelling):
        files = [word for word in program.command[1:] if os.path.isfile(word)]  # noqa: PTH113
        return Path(files[0] if files else program.command[0]).stem
    return house_name(spelling) or Path(_file_and_function(spelling)[0]).stem


def identity(spelling: str) -> Hashable:
    """The same for all the ways to spell one bot, such as with and without `./`."""
    file, function = _file_and_function(spelling)
    return (
        house_name(spelling)
        or program_of(spelling)
        or (Path(file).expanduser().resolve(), function)
    )


def house_name(spelling: str) -> str | None:
    name = spelling.strip().lower()
    return name if name in HOUSE_BOTS else None


def program_of(spelling: str) -> Program | None:
    """The command is split into words as a shell would, but no shell runs it."""
    if not spelling.strip().lower().startswith(_PROGRAM):
        return None
    try:
        words = shlex.split(spelling.strip()[len(_PROGRAM) :])
    except ValueError as error:
        raise BadBot(f"cannot read the command in {spelling}: {str(error).lower()}") from None
    if not words:
        raise BadBot("exec: needs a command, as in 'exec:node bot.js'")
    # A shell would have expanded `~`, had it not been inside the quotes of a BOT.
    words = [str(Path(word).expanduser()) if word.startswith("~/") else word for word in words]
    if shutil.which(words[0]):
        return Program(tuple(words))
    if Path(words[0]).is_file():
        advice = "name its interpreter first, or make it executable and give its path"
        raise BadBot(f"cannot run {words[0]}: {advice}")
    raise BadBot(f"cannot run {words[0]}: there is no such program")


def _file_and_function(spelling: str) -> tuple[str, str]:
    file, _, function = spelling.rpartition(":")
    return file.strip(), function.strip()


def _function(file: Path, name: str) -> Bot:
    module = _module(file)
    if not callable(function := getattr(module, name, None)):
        own = [
            key
            for key, value in vars(module).items()
            if inspect.isfunction(value) and value.__module__ == module.__name__
        ]
        has = f"; it has {', '.join(own)}" if own else ""
        raise BadBot(f"{file} has no function {quoted(name)}{has}")
    if inspect.iscoroutinefunction(function):
        raise BadBot(f"{name} in {file} must be a plain function, not async")
    try:
        inspect.signature(function).bind("known")
    except (TypeError, ValueError):
        raise BadBot(f"{name} in {file} must take one argument, what its seat knows") from None
    return cast(Bot, function)


def _module(file: Path) -> ModuleType:
    if not file.is_file():
        raise BadBot(f"there is no file {file}")
    try:
        make_importable(path := file.resolve())
    except NameClash as clash:
        raise BadBot(f"cannot load {file}: {clash}") from None
    # Under its own name, a file called `random.py` or `engine.py` would displace the real one.
    spec = importlib.util.spec_from_file_location(f"boardroom_bot_{path.stem}", path)
    if spec is None or spec.loader is None:
        raise BadBot(f"{file} is not a Python file")
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except (Exception, SystemExit) as error:
        del sys.modules[spec.name]
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f", line {frame.lineno}" for frame in frames if frame.filename == str(path)]
        raise BadBot(f"cannot load {file}{''.join(lines[-1:])}: {summary(error)}") from None
    return module
