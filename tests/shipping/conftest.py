"""A copy of the project with nothing built in it."""

import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from tests.support.servers import ROOT


@pytest.fixture
def folder():
    """Unlike `tmp_path`, open to other users."""
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o755)
        yield Path(name)


@pytest.fixture
def source(folder):
    if not (shutil.which("git") and (ROOT / ".git").exists()):
        pytest.skip("the project is not a git checkout")
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listing, cwd=ROOT, text=True).split("\0"):
        if (ROOT / name).is_file():
            (folder / "source" / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / "source" / name)
    return folder / "source"
