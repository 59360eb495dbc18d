"""Running a command as a person does."""

import os
import pty
import subprocess
from contextlib import suppress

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
