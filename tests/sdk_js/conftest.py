"""The JavaScript client as its users get it: packed, and installed in an empty folder."""

import fcntl
import shutil
import signal
import subprocess
from contextlib import AsyncExitStack, suppress

import pytest

from tests.boardroom.client.processes import Process
from tests.boardroom.client.proxies import Proxy
from tests.support.servers import ROOT


def npm(*arguments, cwd):
    done = subprocess.run(["npm", *arguments], cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="session")
def project(tmp_path_factory):
    if not (shutil.which("node") and shutil.which("npm")):
        pytest.skip("Node and npm are not both installed")
    if not (ROOT / "node_modules/typescript").exists():
        pytest.skip("TypeScript is not installed; scripts/test installs it")
    folder = tmp_path_factory.mktemp("project")
    with (ROOT / "sdk/js/build.mjs").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # Every worker's build empties the same dist/.
        packed = npm("pack", "--silent", ROOT / "sdk/js", cwd=folder).strip()
    npm("install", "--offline", "--no-audit", "--prefix", folder, f"./{packed}", cwd=folder)
    return folder


@pytest.fixture
def server(server_on):
    return server_on("sqlite")


@pytest.fixture
async def exits():
    async with AsyncExitStack() as stack:
        yield stack


@pytest.fixture
async def proxy(exits, server):
    """It has a path, which the client must keep."""
    running = await Proxy(server, "/club").start()
    exits.push_async_callback(running.stop)
    return running


@pytest.fixture
def node(project, exits, request):
    """Start a script in the project."""

    async def stop(process):
        with suppress(ProcessLookupError):
            process.signal(signal.SIGKILL)
        await process.ended()

    async def start(source, *arguments, flags=("--experimental-websocket",)):
        (script := project / f"{request.node.originalname}.mjs").write_text(source)
        process = await Process.start(
            ["node", "--no-warnings", *flags, script, *arguments], project
        )
        exits.push_async_callback(stop, process)
        return process

    return start
