"""Where the command starts, and how it fails."""

import sys

from boardroom.cli.terminal import complain
from boardroom.errors import CannotRun
from boardroom.name_clashes import NameClash, check_is_ours


def main() -> None:
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        check_is_ours("engine")
        from boardroom.cli.commands import command_line  # It imports the engine.

        command_line(*sys.argv[1:2])()
    except (CannotRun, NameClash) as error:
        complain(error)
        sys.exit(1)
