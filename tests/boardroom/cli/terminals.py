"""Running a command as a person does."""

import os
import pty
import subprocess
from contextlib import suppress

from typer.testing import CliRunner

from boardroom.cli.commands import command_line
from tests.support.servers import BOARDROOM


def shown_on_a_terminal(*arguments, cwd):
    screen, terminal = pty.openpty()
    command, environment = [BOARDROOM, *arguments], os.environ | {"TERM": "xterm", "COLUMNS": "120"}
    with subprocess.Popen(command, cwd=cwd, env=environment, stdout=terminal, stderr=terminal):
        os.close(terminal)
        shown = b""
        with suppress(OSError), os.fdopen(screen, "rb", buffering=0) as reader:
            while more := reader.read(4096):
                shown += more
    return shown


def run_in_process(command, *arguments):
    """Run one of the SDK's commands without the cost of starting Python."""
    return CliRunner().invoke(command_line(command), [command, *arguments], catch_exceptions=False)
