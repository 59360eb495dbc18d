"""The Dockerfile's own commands, run in a clean folder that stands in for the image's root.

This needs no container engine, and so does not test one.
"""

import asyncio
import json
import os
import re
import shutil
import stat
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

from tests.support.callers import eventually
from tests.support.ports import own_port
from tests.support.servers import ROOT, environment


def instructions(root):
    text = (ROOT / "Dockerfile").read_text().replace("\\\n", "")
    text = re.sub(r"(?<=[ =])/(src|opt|data)\b", rf"{root}/\1", text)
    return [line.split(" ", 1) for line in text.splitlines() if line[:1].isupper()]


def copy_context(source, target):
    for name in re.findall(r"^!(.+)", (source / ".dockerignore").read_text(), re.MULTILINE):
        copy = shutil.copytree if (source / name).is_dir() else shutil.copy
        copy(source / name, target / name)


def build(source, root):
    variables = environment()
    variables["PATH"] = f"{Path(sys.executable).parent}:{variables['PATH']}"
    image = SimpleNamespace(cwd=root, env=variables, said={})
    for word, rest in instructions(root):
        image.said[word] = rest
        if word == "FROM":
            shutil.rmtree(root / "src", ignore_errors=True)  # Each stage starts without it.
            image.cwd = root
        elif word == "WORKDIR":
            image.cwd = Path(rest)
            image.cwd.mkdir(parents=True, exist_ok=True)
        elif (word, rest) == ("COPY", ". ."):
            copy_context(source, image.cwd)
        elif word == "ENV":
            variables |= dict(pair.split("=") for pair in rest.replace("$PATH", "/bin").split())
        elif word == "RUN":
            # Only root can give a folder away.
            command = rest if os.geteuid() == 0 else re.sub(r"--(owner|group)=\d+", "", rest)
            subprocess.run(command, shell=True, cwd=image.cwd, env=variables, check=True)
    return image


def user_of(image):
    """The image's user, where this test can become it and it can reach this Python."""
    user, python = int(image.said["USER"].partition(":")[0]), Path(sys.executable).resolve()
    assert user != 0
    if os.geteuid() != 0:
        return None
    assert Path(image.said["VOLUME"]).stat().st_uid == user
    return user if all(step.stat().st_mode & stat.S_IXOTH for step in python.parents) else None


async def test_the_image_builds_starts_reports_its_health_and_stops(source, folder, visit):
    image = await asyncio.to_thread(build, source, folder)
    user, volume = user_of(image), Path(image.said["VOLUME"])
    port = image.env["PORT"] = str(own_port())

    async def start(instruction):
        command = json.loads(image.said[instruction].rpartition("CMD")[2])
        return await asyncio.to_thread(
            subprocess.Popen, command, cwd=image.cwd, env=image.env, user=user
        )

    async def is_healthy():
        return await asyncio.to_thread((await start("HEALTHCHECK")).wait) == 0

    assert not await is_healthy()
    server = await start("CMD")
    try:
        await eventually(is_healthy, 90)
        # On Linux this is loopback too, but a server that listens only on 127.0.0.1 is not there.
        host = "127.0.0.2" if sys.platform == "linux" else "127.0.0.1"
        ada = await visit(SimpleNamespace(url=f"http://{host}:{port}")).sign_up()
        await ada.wait_for(await ada.create(bots=["steady"]), lambda game: game["legal_moves"])
        assert "<html" in (await ada.get("/")).text
    finally:
        server.terminate()
        assert server.wait(30) == 0
    assert (volume / "boardroom.db").exists()
