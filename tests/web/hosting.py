"""A static host on another origin, started as docs/frontends.md says."""

import re
import shlex
import subprocess
import sys
from contextlib import contextmanager

from tests.support.ports import own_port, wait_for_port
from tests.support.servers import ROOT

GUIDE = (ROOT / "docs/frontends.md").read_text()


def guide_blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", GUIDE, re.MULTILINE | re.DOTALL)


@contextmanager
def static_host(folder):
    """Serve the `web` in a folder, and give its address."""
    (command,) = guide_blocks("sh")
    port = own_port()
    _, *arguments = shlex.split(command.replace("8080", str(port)))
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([sys.executable, *arguments], cwd=folder, **quiet) as host:
        try:
            wait_for_port(port)
            yield f"http://127.0.0.1:{port}/"
        finally:
            host.kill()
