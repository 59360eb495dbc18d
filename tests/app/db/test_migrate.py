"""The schema, migrating to it, and opening what earlier releases stored."""

import asyncio
import gzip
import json

import pytest
from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext

import engine
from app.db.migrate import alembic_config, migration_engine, prepare
from app.db.schema import REVISION, metadata
from app.db.url import parse_address
from app.runtime import clock
from boardroom.errors import CannotRun
from tests.app.db.save_format import RECORD, in_mid_merger
from tests.support.callers import PASSWORD, eventually, ok
from tests.support.databases import count, dump, holding, run_sql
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
    for name in ("serve", "migrate"):
        refused = boardroom(name, database_url=database_url, port=0)
        (line,) = refused.stderr.splitlines()
        assert (refused.returncode, "9999, which is newer" in line) == (1, True)
    assert dump(database_url) == before


async def migrate_to(url, revision):
    def upgrade(connection):
        config = alembic_config()
        config.attributes["connection"] = connection
        command.upgrade(config, revision)

    await on_connection(url, upgrade)


async def test_each_migration_is_logged_and_a_private_copy_is_kept_first(tmp_path):
    await migrate_to(url := f"sqlite:///{tmp_path}/test.db", "0001")
    (earlier := tmp_path / "test.db.revision-0001").write_text("an earlier copy")
    before = dump(url)
    kept, *steps = map(json.loads, boardroom("migrate", database_url=url).stderr.splitlines())
    copy = tmp_path / "test.db.revision-0001-2"
    assert [step["revision"] for step in steps] == [f"{n:04}" for n in range(2, int(REVISION) + 1)]
    assert (kept["file"], copy.stat().st_mode & 0o777) == (str(copy), 0o600)
    assert sorted(dump(f"sqlite:///{copy}").splitlines()) == sorted(before.splitlines())
    assert earlier.read_text() == "an earlier copy"

    assert boardroom("migrate", database_url=url).stderr == ""
    assert len(list(tmp_path.iterdir())) == 3


async def test_a_migration_that_fails_changes_nothing_and_leaves_no_copy(tmp_path):
    await migrate_to(url := f"sqlite:///{tmp_path}/test.db", "0001")
    run_sql(url, "CREATE TABLE kept_bans (in_the_way text);")
    before = dump(url)
    with pytest.raises(CannotRun, match="kept_bans already exists"):
        await prepare(parse_address(url), migrate=True)
    assert (dump(url), [file.name for file in tmp_path.iterdir()]) == (before, ["test.db"])


async def test_nothing_is_migrated_beside_a_replica_that_would_not_stand_down(database_url):
    await migrate_to(database_url, "0002")
    address = parse_address(database_url)

    def beat(at):
        run_sql(database_url, f"UPDATE heartbeat SET at = {at};")

    beat(clock.now() + 60_000)  # Ahead of the clock, so that a stalled test still counts as alive.
    migrating = asyncio.create_task(prepare(address, migrate=True))
    while not (await asyncio.wait([migrating], timeout=0.2))[0]:
        await asyncio.to_thread(beat, "at + 1")
    with pytest.raises(CannotRun, match="an older Boardroom is still serving"):
        await migrating
    assert count(database_url, "alembic_version WHERE version_num = '0002'") == 1

    beat(clock.now() - 2500)  # It has just been stopped.
    assert await prepare(address, migrate=True) == REVISION


async def test_a_migration_waits_for_the_transactions_of_running_replicas(cluster):
    await migrate_to(url := cluster.new_database(), "0002")
    a_replicas_transaction = "SELECT FROM alembic_version FOR KEY SHARE"
    async with holding(url, a_replicas_transaction):
        migrating = asyncio.create_task(prepare(parse_address(url), migrate=True))
        while not count(
            url, "pg_locks WHERE relation = 'alembic_version'::regclass AND NOT granted"
        ):
            assert not (await asyncio.wait([migrating], timeout=0.1))[0]
    assert await migrating == REVISION

    async with holding(url, a_replicas_transaction):  # With nothing to migrate, it does not wait.
        assert await asyncio.wait_for(prepare(parse_address(url), migrate=True), 60) == REVISION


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
            normalise(answer)
        assert as_it_was(now, then) == then, path
    ok(await visitor.post("/v1/tokens", {"username": kept["username"], "password": PASSWORD}))

    assert ok(await players[0].get("/v1/me"))["rated_wins"] == 1
    waiting = ok(await players[1].get("/v1/games", invited=True))["items"]
    assert [each["rated"] for each in waiting].count(True) == 1  # Their rematch.

    await eventually(lambda: asyncio.to_thread(lambda: count(database_url, "archives") == 1))
    for path, then in kept["answers"].items():
        normalise(now := ok(await players[0].get(path)))
        assert as_it_was(now, then) == then, path

    assert in_mid_merger(game)
    final = (await Table(players, game, RECORD).play())["state"]["players"]
    assert [player["cash"] for player in final] == RECORD["expect"]["final_cash"]


def normalise(answer):
    for game in answer.get("items", [answer]):
        if game.get("deadline"):
            del game["deadline"], game["seq"]
    if "deck" in answer:  # A record may or may not list the options that are its ruleset's own.
        answer["options"] = engine.dump(engine.load_record(answer).rules.options)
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
