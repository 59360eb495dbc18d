"""`boardroom prune`, beside a running server."""

import asyncio

import asyncpg
import pytest

from app.cli.options import seconds_in
from app.games.live.player_sockets import RECHECK_SECONDS
from boardroom.errors import CannotRun
from tests.support.callers import eventually, ok, refusal
from tests.support.databases import count, dump, run_sql
from tests.support.servers import boardroom
from tests.support.tables import Table

LONG_AGO = "UPDATE changes SET at = 1; UPDATE players SET created_at = 1; UPDATE visits SET at = 1;"


def prune(url, *flags):
    done = boardroom("prune", "--older-than", "90d", *flags, database_url=url)
    assert (done.returncode, done.stderr) == (0, "")
    return [int(line.rpartition(" ")[2].replace(",", "")) for line in done.stdout.splitlines()]


async def test_it_deletes_old_games_and_idle_guests_and_nothing_else(serve, visit, database_url):
    url, visitor = database_url, visit(server := serve(database_url))
    ada, bob = [await visitor.new_account() for _ in range(2)]
    rated = await Table.seat([ada, bob], rated=True, clock={"move_seconds": 3600})
    await rated.play(10)
    ok(await bob.do("resign", rated.game))
    ok(await ada.do("cancel", ok(await ada.do("rematch", rated.game))))
    assert boardroom("archive", rated.id, database_url=url).stdout == "games archived: 1\n"
    playing, waiting = await Table.open(visitor), await ada.create(3)
    leaver, canceller, returner = [await visitor.sign_up() for _ in range(3)]
    for action, body in (("join", None), ("chat", {"text": "bye"}), ("leave", None)):
        ok(await leaver.do(action, waiting, body))
    ok(await canceller.do("cancel", await canceller.create()))
    board = ok(await visitor.get("/v1/leaderboard"))

    async def visits_are(rows, number):
        return await asyncio.to_thread(count, url, rows) == number

    await eventually(lambda: visits_are(f"visits WHERE player_id = '{canceller.id}'", 1))
    run_sql(url, LONG_AGO)
    ok(await returner.get("/v1/me"))
    await eventually(lambda: visits_are("visits WHERE at > 1", 1))
    ok(await ada.do("chat", rated.game, {"text": "That keeps it."}))

    assert prune(url, "--dry-run") == [2, 2]
    assert count(url, "games") == 5
    assert (prune(url), prune(url)) == ([2, 2], [0, 0])
    assert refusal(await visitor.get(f"/v1/players/{leaver.id}")) == (404, "player_not_found")
    assert refusal(await leaver.post("/v1/games", {"seats": 2})) == (401, "unauthenticated")
    assert [canceller.id in dump(url), count(url, "chat"), count(url, "players")] == [False, 1, 5]
    assert count(url, "changes WHERE game_id NOT IN (SELECT id FROM games)") == 0
    assert count(url, "jobs WHERE kind = 'archive' AND key NOT IN (SELECT id FROM games)") == 0

    assert len(await ada.events(waiting)) == 5
    assert ok(await ada.do("rematch", rated.game))["status"] == "waiting"
    await playing.step()
    assert (ok(await visitor.get("/v1/leaderboard")), server.errors) == (board, [])


async def test_a_socket_that_follows_a_pruned_game_stays_open(serve, visit, database_url):
    ada = await visit(server := serve(database_url)).sign_up()
    socket, game = await ada.socket(), await ada.create()
    await socket.reach(ok(await ada.do("cancel", game)))
    run_sql(database_url, "UPDATE changes SET at = 1;")
    assert prune(database_url) == [1, 0]
    await asyncio.sleep(2 * RECHECK_SECONDS)
    await socket.reach(await ada.create())
    assert server.logged("the database has lost a game's last events") == []


async def test_guests_from_before_the_migration_count_as_seen_then(serve, visit, database_url):
    await visit(serve(database_url)).sign_up()
    run_sql(database_url, "UPDATE players SET created_at = 1;")
    assert prune(database_url) == [0, 0]


@pytest.mark.parametrize("part", ["record", "net-worth", "events", "ratings", "?at=3"])
async def test_a_game_that_is_pruned_while_it_is_read_is_404(shared_server, visit, part):
    """The read has loaded the game, and is held up by a lock until the game is gone."""
    url = (server := shared_server("postgres")).database_url
    table = await Table.open(visitor := visit(server))
    await table.play(6)
    await visitor.read(ok(await table.mover.do("resign", table.game)))
    path = f"/v1/games/{table.id}/{part}".replace("/?", "?")

    pruning = await asyncpg.connect(url)
    await pruning.execute("BEGIN; LOCK changes, rating_changes")
    reading = asyncio.create_task(visitor.get(path))
    waiting = "SELECT count(*) FROM pg_locks WHERE NOT granted AND relation = $1::text::regclass"
    await eventually(
        lambda: pruning.fetchval(waiting, "rating_changes" if part == "ratings" else "changes")
    )
    for rows in ("changes WHERE game_id", "seats WHERE game_id", "games WHERE id"):
        await pruning.execute(f"DELETE FROM {rows} = $1", table.id)
    await pruning.execute("COMMIT")
    await pruning.close()
    assert refusal(await reading) == (404, "game_not_found")


async def test_the_rows_that_it_reads_grow_no_faster_than_the_games(serve, visit, cluster):
    ada = await visit(server := serve(url := cluster.new_database())).sign_up()
    ok(await ada.do("cancel", await ada.create()))
    server.kill()
    run_sql(url, A_THOUSAND_COPIES + LONG_AGO + "ANALYZE; SELECT pg_stat_reset();")
    assert prune(url, "--dry-run") == [1001, 1001]

    read = "SELECT sum(seq_tup_read + idx_tup_fetch) FROM pg_stat_user_tables"
    connected = "pg_stat_activity WHERE datname = current_database() AND pid != pg_backend_pid()"
    await eventually(lambda: asyncio.to_thread(lambda: count(url, connected) == 0))
    assert 2000 < int(*cluster.sql(url, read)) < 20 * 1000


A_THOUSAND_COPIES = """
CREATE TEMP TABLE n AS SELECT generate_series(1000, 1999)::text AS n;
INSERT INTO games (id, seq, status, ruleset, visibility, setup)
    SELECT id || n, seq, status, ruleset, visibility, setup FROM games, n;
INSERT INTO changes (game_id, seq, at, decided_by, events, snapshot)
    SELECT game_id || n, seq, at, decided_by, events, snapshot FROM changes, n;
INSERT INTO players (id, name, kind, standing, created_at, rated_games, games_played, games_won)
    SELECT id || n, name, kind, standing, 1, 0, 0, 0 FROM players, n;
INSERT INTO seats SELECT game_id || n, player_id || n, status, resigned FROM seats, n;
"""


async def test_on_a_full_disk_it_says_so(serve, visit, cluster):
    ada = await visit(serve(url := cluster.new_database())).sign_up()
    ok(await ada.do("cancel", await ada.create()))
    run_sql(
        url,
        f"""{LONG_AGO} CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql
            AS 'BEGIN RAISE disk_full; END';
        CREATE TRIGGER no_room BEFORE DELETE ON changes EXECUTE FUNCTION no_room();""",
    )
    done = boardroom("prune", "--older-than=90d", database_url=url)
    assert (done.returncode, done.stderr.endswith("its disk is full, or failing\n")) == (1, True)


@pytest.mark.parametrize(
    ("age", "seconds"), [("90d", 7776000), (" 2 Days", 172800), ("1.5h", 5400), ("0s", 0)]
)
def test_an_age_is_taken_as_people_type_it(age, seconds):
    assert seconds_in(age, "--older-than") == seconds


@pytest.mark.parametrize("age", ["90", "3m", "-1d", "d", "1e3d"])
def test_an_age_that_could_mean_two_things_deletes_nothing(age):
    with pytest.raises(CannotRun, match="a number and a unit"):
        seconds_in(age, "--older-than")
