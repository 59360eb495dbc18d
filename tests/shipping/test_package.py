"""What `pip install` gives."""

import json
import re
import subprocess
import sys
import sysconfig
import tomllib
import venv
import zipfile
from importlib.metadata import PathDistribution, packages_distributions

import pytest

from boardroom import __version__
from tests.support.callers import ok
from tests.support.servers import ROOT, Server, environment

SDK = {"boardroom": "boardroom", "engine": "engine"}
EVERYTHING = SDK | {"app": "app", "migrations": "app/migrations", "web": "app/web"}


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, env=environment(), capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def wheel_of(project, folder):
    """Built by way of an sdist, so that both are tested."""
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder / "dist", cwd=project)
    (wheel,) = folder.glob("dist/*.whl")
    return wheel


def git_url_of(source):
    who = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for step in (["init"], ["add", "."], [*who, "commit", "--no-gpg-sign", "--message=test"]):
        run("git", *step, cwd=source)
    return f"git+{source.as_uri()}"


def install(what, folder, *, borrow):
    """Install into a new environment, and give its `boardroom`.

    With `borrow`, the dependencies are those of this test's environment, without the project.
    """
    venv.create(folder / "venv")
    pip = [sys.executable, "-m", "pip", f"--python={folder}/venv/bin/python", "install"]
    only = "--no-deps" if borrow else f"--constraint={ROOT}/constraints.txt"
    run(*pip, "--no-compile", only, what, cwd=folder)
    if borrow:
        (packages,) = folder.glob("venv/lib/*/site-packages")
        (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    return folder / "venv/bin/boardroom"


def check_holds(wheel, source, shipped):
    with zipfile.ZipFile(wheel) as archive:
        held = {name for name in archive.namelist() if ".dist-info/" not in name}
    assert held == {
        f"{place}/{file.relative_to(source / top)}"
        for top, place in shipped.items()
        for file in (source / top).rglob("*.*")
        if file.is_file() and not file.is_relative_to(source / "web/types")
    }


def check_only_an_extra_needs_numpy(wheel):
    (info,) = [each for each in zipfile.Path(wheel).iterdir() if each.suffix == ".dist-info"]
    needs = [need.replace("'", '"') for need in PathDistribution(info).requires]
    assert [need for need in needs if re.match("gymnasium|numpy|pettingzoo", need)] == [
        f'{need}; extra == "rl"' for need in project_in(ROOT)["optional-dependencies"]["rl"]
    ]


def project_in(folder):
    return tomllib.loads((folder / "pyproject.toml").read_text())["project"]


@pytest.mark.parametrize("way", ["wheel", "git"])
async def test_the_whole_project_serves_from_any_folder(source, folder, tmp_path, visit, way):
    """The image's test installs the dependencies too."""
    if way == "wheel":
        check_holds(what := wheel_of(source, folder), source, EVERYTHING)
        check_only_an_extra_needs_numpy(what)
    else:
        what = git_url_of(source)
    server = Server(tmp_path, "", program=[program := install(what, folder, borrow=True)])
    try:
        ada = await visit(server.start()).sign_up()
        await ada.wait_for(await ada.create(bots=["steady"]), lambda game: game["legal_moves"])
        assert "<html" in (await ada.get("/")).text
        assert (await ada.get("/js/main.js")).is_success
        ok(await ada.get("/openapi.json"))
    finally:
        server.kill()
    assert (tmp_path / "boardroom.db").exists()
    assert "serve" in run(program, "--help", cwd=tmp_path).partition("Commands")[2]


def test_the_sdks_wheel_holds_no_server_and_plays(source, folder, tmp_path):
    check_holds(wheel := wheel_of(source / "sdk/python", folder), source, SDK)
    check_only_an_extra_needs_numpy(wheel)
    program = install(wheel, folder, borrow=True)
    run(program.with_name("python"), "-c", "from boardroom.rl import env; env()", cwd=tmp_path)
    bot = f"{source}/examples/bot.py:choose"
    run(program, "arena", bot, "random", "--games=2", "--save=games.jsonl", cwd=tmp_path)
    replayed = run(program, "replay", "--json", "games.jsonl", cwd=tmp_path).splitlines()
    assert [json.loads(line)["reason"] is None for line in replayed] == [False, False]


def test_the_sdk_from_a_git_url_needs_nothing_of_the_server(source, folder, shared_server):
    program = install(f"{git_url_of(source)}#subdirectory=sdk/python", folder, borrow=False)
    installed = {path.name for path in folder.glob("venv/lib/*/site-packages/*")}
    assert installed & {"engine", "app", "fastapi", "numpy", "sqlalchemy", "uvicorn"} == {"engine"}

    online = ("--url", shared_server("sqlite").url, "--token-file", "token")
    run(program, "bot", "steady", *online, "--against=random", "--games=1", cwd=folder)
    run(program, "arena", "steady", "random", "--games=1", cwd=folder)
    refused = subprocess.run([program, "serve"], capture_output=True, text=True)
    assert (refused.returncode, "whole project" in refused.stderr) == (1, True)


def test_the_sdk_asks_for_the_versions_that_the_whole_project_does():
    sdk, whole = project_in(ROOT / "sdk/python"), project_in(ROOT)
    assert set(sdk["dependencies"]) < set(whole["dependencies"])


def test_constraints_are_exact_pins_with_no_urls():
    lines = (ROOT / "constraints.txt").read_text().splitlines()
    pins = [line for line in lines if not line.startswith("#")]
    assert len(pins) > 30
    assert [pin for pin in pins if not re.fullmatch(r"[\w.-]+==[\w.]+", pin)] == []


@pytest.mark.parametrize(("project", "tops"), [(".", EVERYTHING), ("sdk/python", SDK)])
def test_every_package_that_is_imported_is_declared(project, tops):
    declared = project_in(ROOT / project)
    needs = [*declared["dependencies"], *declared["optional-dependencies"]["rl"]]
    names = {re.match(r"[\w-]+", need)[0] for need in needs}
    code = "".join(file.read_text() for top in tops for file in (ROOT / top).rglob("*.py"))
    imported = {
        *re.findall(r"^ *(?:from (\w+)[\w.]* import|import (\w+)[\w.]*(?: as \w+)?$)", code, re.M)
    }
    modules = {a or b for a, b in imported} - sys.stdlib_module_names - {"app", *SDK}
    providers = packages_distributions()
    assert {providers[module][0].lower().replace("_", "-") for module in modules} - names == set()


def test_the_changelog_begins_with_this_version():
    versions = re.findall("^## (.*)", (ROOT / "CHANGELOG.md").read_text(), re.MULTILINE)
    assert versions[0] == __version__
