"""Upgrading a site while a replica of an earlier release is still running.

    python -m benchmarks.upgrade rolling RELEASE/.venv/bin/boardroom

The earlier replica may refuse a game, but must never damage one. A trial ends with status 1 if it
has, and says where.
"""

import asyncio
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import typer

import engine
from benchmarks.growth import fill
from benchmarks.rig import serving
from benchmarks.tables import Table, call, four_seat_records, sign_up
from tests.support.postgres import scratch_cluster
from tests.support.records import Json, bare
from tests.support.servers import Server, boardroom

cli = typer.Typer()

_NEW_KINDS: dict[str, Json] = {
    "nothing new": {},
    "a label": {"label": "Friday"},
    "a time bank": {"clock": {"move_seconds": 3600}, "bank_seconds": 300},
    "shuffled seats": {"shuffle_seats": True},
    "an organiser": {"host_plays": False},
}
_KEPT = ("label", "bank_seconds", "shuffle_seats", "organiser", "invited")
_ALL_RATED = """UPDATE games SET setup = replace(setup, '"rated":false', '"rated":true')"""
_WRITERS = "SELECT DISTINCT xmin::text FROM {} WHERE {} LIKE '000000%' ORDER BY 1;"


def require(holds: object, what: str) -> None:
    if not holds:
        raise SystemExit(f"damaged: {what}")


def events(server: Server, game: str, token: str) -> list[Json]:
    found: list[Json] = []
    while page := call(server, f"/v1/games/{game}/events?after={len(found)}", token=token)[
        "events"
    ]:
        found += page
    require([event["seq"] for event in found] == list(range(1, len(found) + 1)), "a gap in events")
    return found


def check_whole(server: Server, table: Table) -> None:
    """Its record is the moves that were sent, and they lead to the result that it shows."""
    path = f"/v1/games/{table.id}"
    record = call(server, f"{path}/record")
    require(list(map(bare, record["moves"])) == list(map(bare, table.moves)), "a record")
    *_, last = engine.positions(engine.load_record(record))
    require(call(server, path)["state"]["result"] == engine.dump(last.result), "a result")
    require(any(e["type"] == "game_ended" for e in events(server, table.id, "")), "the end")


def meddle(old: Server, new: Server, game: str, tokens: list[str]) -> Counter[int]:
    """Have each player try all that they can on the earlier replica. Gives its statuses."""
    path, statuses = f"/v1/games/{game}", Counter[int]()
    was, past = call(new, path), events(new, game, tokens[0])

    def requests(token: str) -> Iterator[tuple[str, str, Json | None]]:
        yield from (("GET", "", None), ("GET", "/events", None), ("POST", "/join", {}))
        if moves := (seen := call(new, path, token=token))["legal_moves"]:
            yield "POST", "/moves", {"move_number": seen["state"]["move_number"], "move": moves[0]}
        yield from (("POST", "/chat", {"text": "hello"}), ("POST", "/rematch", {}))

    with httpx.Client(base_url=old.url, trust_env=False, timeout=60) as http:
        for token in tokens:
            headers = {"Authorization": f"Bearer {token}"}
            for method, action, body in requests(token):
                reply = http.request(method, path + action, json=body, headers=headers)
                statuses[reply.status_code] += 1
    now = call(new, path)
    require(all(now[name] == was[name] for name in _KEPT), "a table's settings")
    require(events(new, game, tokens[0])[: len(past)] == past, "past events")
    return statuses


async def play(tables: list[Table], servers: list[Server], pause: float = 0) -> None:
    for table in tables:
        await table.connect(servers)
    await asyncio.gather(*(table.play(pause) for table in tables))
    await asyncio.gather(*(table.close() for table in tables))


@cli.command()
def rolling(release: Path) -> None:
    """RELEASE is the earlier `boardroom`. It plays through the migration, and then beside this."""
    with scratch_cluster() as cluster, serving(url := cluster.new_database(), [release]) as old:
        tables = [Table.seat(old, record) for record in four_seat_records(4)]
        with ThreadPoolExecutor() as pool:
            playing = pool.submit(asyncio.run, play(tables[:2], [old], pause=0.2))
            require(boardroom("migrate", database_url=url).returncode == 0, "the migration")
            print(f"migrated {'after' if playing.done() else 'during'} play on the earlier replica")
            playing.result()
        with serving(url) as new:
            asyncio.run(play(tables[2:], [old, new]))
            require(boardroom("archive", "--all", database_url=url).returncode == 0, "archiving")
            for table in tables:
                check_whole(new, table)
            print("games played on it, and across both, are whole")

            print("archived:", dict(meddle(old, new, tables[0].id, tables[0].tokens)))
            chat = {"text": "hello"}  # It has this game in its cache, and so sees no archive.
            call(old, f"/v1/games/{tables[1].id}/chat", chat, tables[1].tokens[0])
            for table in tables[:2]:
                check_whole(new, table)
            for kind, settings in _NEW_KINDS.items():
                tokens = [sign_up(new) for _ in range(3)]
                game = call(new, "/v1/games", {"seats": 2, **settings}, tokens[0])["id"]
                print(f"waiting, with {kind}:", dict(meddle(old, new, game, tokens[:1])))
                for token in tokens[1 : 3 - settings.get("host_plays", True)]:
                    call(new, f"/v1/games/{game}/join", {}, token)
                print(f"playing, with {kind}:", dict(meddle(old, new, game, tokens)))
            host, guest, stranger = (sign_up(new) for _ in range(3))
            invited = [call(new, "/v1/me", token=guest)["id"]]
            game = call(new, "/v1/games", {"seats": 2, "invited": invited}, host)["id"]
            print("with an invitation:", dict(meddle(old, new, game, [host, stranger])))
            require(not new.errors, f"this version logged {new.errors}")
    print("nothing was damaged")


@cli.command()
def migration(release: Path, games: int = 100_000) -> None:
    """Migrate so many games, all rated, while RELEASE makes a move ten times a second."""
    with scratch_cluster() as cluster, serving(url := cluster.new_database(), [release]) as old:
        fill(cluster, old, games, changes=1)
        cluster.sql(url, _ALL_RATED)
        writers = _WRITERS.format("games", "id") + _WRITERS.format("changes", "game_id")
        before, waits = cluster.sql(url, writers), list[float]()
        tables = [Table.seat(old, record) for record in four_seat_records(10)]
        with ThreadPoolExecutor() as pool:
            began = time.perf_counter()
            migrating = pool.submit(boardroom, "migrate", database_url=url, timeout=600)
            for table, number in ((each, n) for each in tables for n in range(len(each.moves))):
                if migrating.done():
                    break
                sent = time.perf_counter()
                table.move_over_http(old, number)
                waits.append(time.perf_counter() - sent)
                time.sleep(0.1)
            require(migrating.result().returncode == 0, migrating.result().stderr)
            print(f"{games:,} games migrated in {time.perf_counter() - began:.1f} s")
        require(cluster.sql(url, writers) == before, "stored games were rewritten")
        print(f"none was rewritten; the longest of {len(waits)} moves took {max(waits):.2f} s")


if __name__ == "__main__":
    cli()
