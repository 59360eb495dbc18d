"""Moving a site from SQLite to Postgres."""

from tests.support.callers import PASSWORD, ok
from tests.support.databases import count, run_sql
from tests.support.servers import boardroom
from tests.support.tables import Table


async def test_a_site_plays_on_from_its_copy(serve, visit, cluster):
    old, url = serve(), cluster.new_database()
    ada, bob = [await visit(old).new_account(name) for name in ("Ada", "伊芙")]
    rated, playing = (
        await Table.seat([ada, bob], rated=True, clock={"move_seconds": 600}),
        await Table.seat([ada, bob]),
    )
    await rated.play(10), await playing.play(5)
    ok(await bob.do("chat", rated.game, {"text": "🎲"})), ok(await bob.do("leave", rated.game))
    boardroom("archive", "--all", database_url=old.database_url)
    paths = [
        "/v1/games",
        "/v1/leaderboard",
        f"/v1/games/{rated.id}/events",
        f"/v1/games/{playing.id}",
    ]
    before = [ok(await ada.get(path)) for path in paths]

    def copy():
        return boardroom("copy-database", old.database_url, url)

    assert "a server is using" in copy().stderr
    old.kill()
    assert "and checked them" in copy().stdout
    assert "has players already" in copy().stderr

    new = serve(url)
    playing.players = [player.on(new) for player in playing.players]
    assert [ok(await ada.on(new).get(path)) for path in paths] == before
    ok(await visit(new).post("/v1/tokens", {"username": ada.username, "password": PASSWORD}))
    await playing.play(3)
    assert (count(url, "archives"), new.errors) == (1, [])


def test_a_copy_that_comes_out_different_is_not_kept(cluster, tmp_path):
    source, url = f"sqlite:///{tmp_path}/old.db", cluster.new_database()
    for each in (source, url):
        boardroom("migrate", database_url=each)
    run_sql(source, "INSERT INTO outages VALUES (2, 1);")
    run_sql(url, "ALTER TABLE outages ALTER started_at TYPE real")
    done = boardroom("copy-database", source, url)
    assert (done.returncode, "outages differs" in done.stderr, count(url, "outages")) == (
        1,
        True,
        0,
    )
