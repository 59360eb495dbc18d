"""The schema, migrating to it, and opening what earlier releases stored."""

import gzip
import json

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext

from app.db.migrate import migration_engine, prepare
from app.db.schema import metadata
from app.db.url import parse_address
from boardroom.errors import CannotRun
from tests.app.db.save_format import RECORD, in_mid_merger
from tests.support.callers import PASSWORD, ok
from tests.support.databases import count, dump, run_sql
from tests.support.servers import ROOT, boardroom
from tests.support.tables import Table

FORMATS = sorted(ROOT.glob("tests/fixtures/format-*"))


async def on_connection(url, work):
    engine = migration_engine(parse_address(url))
    async with engine.begin() as connection:
        result = await connection.run_sync(work)
    await engine.dispose()
    return result


def indexes(url):
    return sorted(line for line in dump(url).splitlines() if " INDEX " in line)


async def test_the_migrations_give_exactly_the_models_schema(database_url):
    def differences(connection):
        options = {"compare_type": True, "compare_server_default": True}
        return compare_metadata(MigrationContext.configure(connection, opts=options), metadata)

    await prepare(parse_address(database_url), migrate=True)
    assert await on_connection(database_url, differences) == []

    # Alembic does not compare the conditions of partial indexes.
    migrated = indexes(database_url)
    await on_connection(database_url, metadata.drop_all)
    await on_connection(database_url, metadata.create_all)
    assert indexes(database_url) == migrated != []


def test_migration_on_start_can_be_left_to_the_operator(database_url, serve):
    refused = boardroom("serve", database_url=database_url, migrate="off", port=0)
    assert (refused.returncode, "`boardroom migrate`" in refused.stderr) == (1, True)
    assert "is at revision" in boardroom("migrate", database_url=database_url).stdout
    assert serve(database_url, migrate="off").errors == []


async def test_a_newer_database_is_refused_untouched(database_url):
    await prepare(parse_address(database_url), migrate=True)
    run_sql(database_url, "UPDATE alembic_version SET version_num = '9999';")
    before = dump(database_url)
    for command in ("serve", "migrate"):
        refused = boardroom(command, database_url=database_url, port=0)
        assert (refused.returncode, "9999, which is newer" in refused.stderr) == (1, True)
    assert dump(database_url) == before


def as_it_was(now, then):
    """An answer without the fields that have been added since."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: as_it_was(now[key], then[key]) for key in then.keys() & now.keys()}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return [as_it_was(*pair) for pair in zip(now, then, strict=True)]
    return now


@pytest.mark.parametrize("folder", FORMATS, ids=lambda folder: folder.name)
async def test_a_stored_database_opens_whole_and_plays_on(folder, database_url, serve, visit):
    file = folder / f"{database_url.partition(':')[0]}.json.gz"
    kept = json.loads(gzip.decompress(file.read_bytes()))
    run_sql(database_url, kept["sql"])
    visitor = visit(serve(database_url))
    players = [visitor.with_token(token) for token in kept["tokens"]]

    # The time on the shelf was an outage, so the running clock is extended. Nothing else changes.
    game = await visitor.read({"id": kept["merging"]})
    for path, then in kept["answers"].items():
        now = ok(await players[0].get(path))
        for answer in (now, then):
            forget_the_clock(answer)
        assert as_it_was(now, then) == then, path
    ok(await visitor.post("/v1/tokens", {"username": kept["username"], "password": PASSWORD}))

    assert ok(await players[0].get("/v1/me"))["rated_wins"] == 1
    waiting = ok(await players[1].get("/v1/games", invited=True))["items"]
    assert [each["rated"] for each in waiting].count(True) == 1  # Their rematch.

    assert boardroom("archive", "--all", database_url=database_url).returncode == 0
    assert count(database_url, "archives") == 1
    for path, then in kept["answers"].items():
        forget_the_clock(now := ok(await players[0].get(path)))
        assert as_it_was(now, then) == then, path

    assert in_mid_merger(game)
    final = (await Table(players, game, RECORD).play())["state"]["players"]
    assert [player["cash"] for player in final] == RECORD["expect"]["final_cash"]


def forget_the_clock(answer):
    for game in answer.get("items", [answer]):
        if game.get("deadline"):
            del game["deadline"], game["seq"]
    if "events" in answer:
        answer["events"] = [e for e in answer["events"] if e["type"] != "clock_extended"]


@pytest.mark.parametrize("revision", ["0001", "9f3c2a"])
def test_another_applications_database_is_refused_untouched(database_url, revision):
    table = "alembic_version (version_num varchar(32))"
    run_sql(
        database_url, f"CREATE TABLE {table}; INSERT INTO alembic_version VALUES ('{revision}');"
    )
    before, refused = dump(database_url), boardroom("migrate", database_url=database_url)
    assert (refused.returncode, "another application's" in refused.stderr) == (1, True)
    assert dump(database_url) == before


async def test_an_old_sqlite_is_refused_before_a_file_is_made(tmp_path, monkeypatch):
    monkeypatch.setattr("sqlite3.sqlite_version_info", (3, 34, 1))
    with pytest.raises(CannotRun, match=r"SQLite 3\.34\.1, and Boardroom needs 3\.35"):
        await prepare(parse_address(f"sqlite:///{tmp_path}/test.db"), migrate=True)
    assert list(tmp_path.iterdir()) == []
