"""What `pip install` gives."""

import re
import subprocess
import sys
import sysconfig
import venv
import zipfile

from tests.support.callers import ok
from tests.support.servers import ROOT, Server

SHIPPED = {"app": "app", "boardroom": "boardroom", "engine": "engine"}
SHIPPED |= {"migrations": "app/migrations", "web": "app/web"}


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_wheel_holds_every_file_that_runs(source, folder):
    run(
        sys.executable, "-m", "build", "--outdir", folder / "dist", cwd=source
    )  # by way of an sdist
    (wheel,) = folder.glob("dist/*.whl")
    with zipfile.ZipFile(wheel) as archive:
        held = {name for name in archive.namelist() if ".dist-info/" not in name}
    assert held == {
        f"{place}/{file.relative_to(source / top)}"
        for top, place in SHIPPED.items()
        for file in (source / top).rglob("*.*")
        if file.is_file() and not file.is_relative_to(source / "web/types")
    }


async def test_an_install_from_a_git_url_serves_from_any_folder(source, folder, tmp_path, visit):
    who = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for step in (["init"], ["add", "."], [*who, "commit", "--no-gpg-sign", "--message=test"]):
        run("git", *step, cwd=source)
    venv.create(folder / "venv")
    pip = [sys.executable, "-m", "pip", f"--python={folder}/venv/bin/python"]
    run(*pip, "install", "--no-deps", f"git+{source.as_uri()}", cwd=folder)
    # The image's test installs the dependencies too. Here they are borrowed, without the project.
    (packages,) = folder.glob("venv/lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))

    server = Server(tmp_path, "", program=[folder / "venv/bin/boardroom"])
    try:
        ada = await visit(server.start()).sign_up()
        await ada.wait_for(await ada.create(bots=["steady"]), lambda game: game["legal_moves"])
        assert "<html" in (await ada.get("/")).text
        assert (await ada.get("/js/main.js")).is_success
        ok(await ada.get("/openapi.json"))
    finally:
        server.kill()
    assert (tmp_path / "boardroom.db").exists()


def test_constraints_are_exact_pins_with_no_urls():
    lines = (ROOT / "constraints.txt").read_text().splitlines()
    pins = [line for line in lines if not line.startswith("#")]
    assert len(pins) > 30
    assert [pin for pin in pins if not re.fullmatch(r"[\w.-]+==[\w.]+", pin)] == []
