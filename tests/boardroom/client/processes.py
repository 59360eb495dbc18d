"""Programs that run beside a test, and what they print."""

import asyncio
import re
import shutil

import pytest

from tests.support.servers import ROOT

PATIENCE = 90

needs_node = pytest.mark.skipif(not shutil.which("node"), reason="Node is not installed")


class Process:
    def __init__(self, process):
        self._process = process
        self.output = ""
        """Both streams, as far as they have been read."""

    @classmethod
    async def start(cls, command, cwd=ROOT, **options):
        pipes = {"stdout": asyncio.subprocess.PIPE, "stderr": asyncio.subprocess.STDOUT}
        command = map(str, command)
        return cls(await asyncio.create_subprocess_exec(*command, cwd=cwd, **pipes, **options))

    async def says(self, pattern):
        """Read until the output matches, and return the match."""
        async with asyncio.timeout(PATIENCE):
            while not (found := re.search(pattern, self.output)):
                line = await self._process.stdout.readline()
                assert line, f"it ended without saying {pattern}:\n{self.output}"
                self.output += line.decode()
        return found

    async def ended(self):
        """Read to the end, and return the exit status."""
        async with asyncio.timeout(PATIENCE):
            self.output += (await self._process.stdout.read()).decode()
            return await self._process.wait()

    async def succeeds(self):
        assert await self.ended() == 0, self.output
        return self.output

    def signal(self, number):
        self._process.send_signal(number)
