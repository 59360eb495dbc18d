"""Backing up a site, and restoring it."""

import asyncio
import json
import os
import re
import signal
import subprocess

import pytest

from app.db.backup import back_up, restore
from app.db.migrate import prepare
from app.db.url import Sqlite
from boardroom.errors import CannotRun
from tests.support import postgres
from tests.support.crowd import Crowd
from tests.support.databases import count, run_sql
from tests.support.servers import ROOT, boardroom


def mode(file):
    return file.stat().st_mode & 0o777


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def run_as_documented(program, folder, **variables):
    (line,) = re.findall(rf"^.*{program} --.*$", (ROOT / "docs/databases.md").read_text(), re.M)
    variables["PATH"] = f"{postgres.programs()}:{os.environ['PATH']}"
    subprocess.run(line, shell=True, cwd=folder, env=variables, umask=0o022, check=True)


async def test_a_backup_taken_during_play_restores(request, serve, visit, database_url, tmp_path):
    on_sqlite, file = database_url.startswith("sqlite"), tmp_path / "backup.dump"
    server = serve(database_url)
    crowd = await Crowd.gather(visit(server), 2)
    playing = crowd.play(80)
    await crowd.make_progress(40)
    safe = {table.id: len(crowd.acknowledged[table.id]) for table in crowd.tables}
    if on_sqlite:
        await asyncio.to_thread(boardroom, "backup", file, database_url=database_url)
    else:
        await asyncio.to_thread(run_as_documented, "pg_dump", tmp_path, DATABASE_URL=database_url)
    await playing
    assert mode(file) == 0o600

    if on_sqlite:
        server.process.send_signal(signal.SIGSTOP)  # Even a server that is frozen is noticed.
        assert "a server is using" in boardroom("restore", file, database_url=database_url).stderr
        server.kill()
        assert (tmp_path / "test.db-wal").stat().st_size > 0
        changes, url = sum(map(len, crowd.acknowledged.values())), database_url
        assert "test.db.replaced" in boardroom("restore", file, database_url=url).stdout
        assert count(f"{url}.replaced", "changes") >= changes
        assert mode(tmp_path / "test.db") == 0o600
    else:
        url = request.getfixturevalue("cluster").new_database()
        run_as_documented("pg_restore", tmp_path, EMPTY_DATABASE_URL=url)

    restored = serve(url)
    for table in crowd.tables:
        table.players = [player.on(restored) for player in table.players]
        assert (await table.refresh())["state"]["move_number"] >= safe[table.id]
        await table.play()
    exported = boardroom("games", "export", database_url=url).stdout
    replayed = map(
        json.loads, boardroom("replay", "--json", "-", feed=exported).stdout.splitlines()
    )
    assert sorted(game["cash"] for game in replayed) == sorted(
        table.record["expect"]["final_cash"] for table in crowd.tables
    )


@pytest.fixture
async def site(tmp_path):
    (tmp_path / "site").mkdir()
    await prepare(address := Sqlite(tmp_path / "site/games #1.db"), migrate=True)
    run_sql(
        f"sqlite:///{address.path}",
        "INSERT INTO kept_bans (hash, player_id) VALUES ('a hash', 'one player');",
    )
    return address


@pytest.fixture
def file(site, tmp_path):
    back_up(site, path := tmp_path / "backup.db")
    return path


def run_in(file, script):
    run_sql(f"sqlite:///{file}", script)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda file: file.unlink(), "there is no file"),
        (lambda file: file.write_text("a diary\n" * 100), "not a database"),
        (lambda file: file.write_bytes(b""), "not a Boardroom database"),
        (lambda file: file.write_bytes(file.read_bytes()[:-8192]), "malformed"),
        (
            lambda file: file.write_bytes(
                file.read_bytes().replace(b"one player", b"two player", 1)
            ),
            "is damaged",
        ),
        (lambda file: run_in(file, "UPDATE alembic_version SET version_num = '9999'"), "newer"),
    ],
    ids=["missing", "text", "empty", "cut short", "changed", "newer"],
)
def test_a_bad_backup_is_refused_and_the_site_is_untouched(site, file, spoil, cause):
    spoil(file)
    before = contents(site.path.parent)
    with pytest.raises(CannotRun, match=cause):
        restore(site, file)
    assert contents(site.path.parent) == before


def test_a_damaged_database_is_set_aside_and_no_earlier_one_is_lost(site, file):
    for text in ("the first wreck", "the second wreck"):
        site.path.write_text(text)
        restore(site, file)
    kept = contents(site.path.parent)
    assert kept["games #1.db.replaced"] == b"the first wreck"
    assert kept["games #1.db.replaced-2"] == b"the second wreck"
    assert count(f"sqlite:///{site.path}", "kept_bans") == 1


def test_a_backup_restores_where_there_is_no_database(file, tmp_path):
    assert restore(Sqlite(tmp_path / "new.db"), file) is None
    assert count(f"sqlite:///{tmp_path}/new.db", "kept_bans") == 1


def test_a_backup_replaces_no_file_and_makes_no_database(site, file, tmp_path):
    with pytest.raises(CannotRun, match="exists already"):
        back_up(site, file)
    with pytest.raises(CannotRun, match="no such file or directory"):
        back_up(site, tmp_path / "no/folder.db")
    with pytest.raises(CannotRun, match="does not exist"):
        back_up(Sqlite(tmp_path / "misspelt.db"), tmp_path / "other.db")
    assert sorted(each.name for each in tmp_path.iterdir()) == ["backup.db", "site"]


@pytest.mark.parametrize(("command", "program"), [("backup", "pg_dump"), ("restore", "pg_restore")])
def test_on_postgres_the_commands_say_what_to_use(command, program, tmp_path):
    done = boardroom(command, "file", cwd=tmp_path, database_url="postgresql:///games")
    assert (done.returncode, program in done.stderr) == (1, True)
