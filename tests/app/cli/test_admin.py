"""Operators' commands, against a database that a server is using."""

import json
from functools import partial

import pytest

from tests.support.callers import PASSWORD, ok, refusal
from tests.support.operators import command
from tests.support.records import RECORDS
from tests.support.servers import boardroom
from tests.support.tables import Table


@pytest.fixture
def operate(server):
    return partial(command, server)


async def test_games_are_listed_exported_and_aborted(visitor, operate):
    ada, bob = await visitor.new_account("[red]Ada\u200d"), await visitor.sign_up()
    record = next(record for record in RECORDS if record["players"] == 2)
    table = await Table.seat([ada, bob], record, visibility="private")
    await table.play(5)
    socket = await bob.socket()

    listed = await operate("games", "list", "--player", ada.username, "--status=playing")
    (line,) = listed.splitlines()
    assert line.split()[:5] == [table.id, "playing", "private", "mergers", "[red]Ada\\u200d"]
    assert "this game is playing" in await operate("games", "export", table.id, status=1)

    await operate("games", "abort", table.id)
    last = (await socket.until(lambda frame: frame["events"]))["events"][-1]
    assert (last["type"], last["reason"], last["by"]) == ("game_aborted", "operator", "operator")
    assert refusal(await table.mover.move(table.game, 5, await table.next_move()))[0] == 409
    assert "this game is aborted" in await operate("games", "export", table.id, status=1)
    table = await Table.seat([ada, bob], record, visibility="private")
    await table.play(5)
    ok(await bob.do("resign", table.game))
    assert json.loads(await operate("games", "export", table.id))["moves"] == record["moves"][:5]


async def test_a_ban_refuses_tokens_resigns_games_and_can_be_lifted(visitor, operate):
    ada, bob = await visitor.new_account(), await visitor.sign_up()
    table, socket = await Table.seat([ada, bob]), await ada.socket()
    login = {"username": ada.username, "password": PASSWORD}

    await operate("players", "ban", ada.username.upper())
    assert await socket.closed() == 1008
    assert (await bob.read(table.game))["seats"][0]["resigned"]
    assert refusal(await ada.post("/v1/games", {"seats": 2})) == (403, "banned")
    assert refusal(await visitor.post("/v1/tokens", login)) == (403, "banned")

    await operate("players", "unban", ada.id)
    ok(await visitor.post("/v1/tokens", login))


async def test_a_reset_password_ends_the_old_one_and_its_tokens(visitor, operate):
    ada = await visitor.new_account()
    socket = await ada.socket()
    password = (await operate("players", "reset-password", ada.username)).strip()
    assert await socket.closed() == 1008
    for tried, status in ((PASSWORD, 401), (password, 201)):
        reply = await visitor.post("/v1/tokens", {"username": ada.username, "password": tried})
        assert reply.status_code == status


async def test_a_report_is_followed_up_by_command_and_no_text_acts_on_the_terminal(visit, serve):
    server, sly = serve(), "\x1b[2J\x9b\u202e\n"
    troll, ada = await visit(server).new_account("Troll"), await visit(server).sign_up()
    table = await Table.seat([troll, ada])
    ok(await troll.do("chat", table.game, {"text": f"insult{sly}"}))
    report = ok(await ada.post("/v1/reports", {"player": troll.id, "reason": f"rude{sly}"}))

    for arguments, words in (
        (("reports", "list"), "insult"),
        (("games", "chat", table.id), "insult"),
        (("players", "export", troll.username), "insult"),
        (("players", "rename", troll.id, "Polite"), "Polite"),
        (("players", "ban", troll.id, "--erase"), troll.id),
        (("players", "find", "--banned"), f"{troll.id}  banned     Banned player"),
        (("reports", "close", report["id"]), "closed"),
        (("players", "end-tokens", ada.id), "signed out"),
        (("players", "delete", troll.username), "deleted"),
    ):
        printed = await command(server, *arguments)
        assert words in printed
        assert printed.replace("\n", "").isprintable()
        if "export" in arguments:
            assert json.loads(printed)["chat"][0]["text"] == f"insult{sly}"

    log = map(json.loads, (await command(server, "log", "--json", "--limit=6")).splitlines())
    acts = ["delete", "end_tokens", "close_report", "ban_and_erase", "rename", "export"]
    assert [(entry["role"], entry["act"]) for entry in log] == [("command", act) for act in acts]


async def test_promoting_and_demoting_take_effect_at_once(visitor, operate):
    ada, guest = await visitor.new_account(), await visitor.sign_up()
    await ada.socket()  # This keeps her token in the server's cache.
    for act, status in (("promote", 200), ("demote", 403)):
        await operate("players", act, ada.username)
        assert (await ada.get("/v1/admin/reports")).status_code == status
    assert "is a guest" in await operate("players", "promote", guest.id, status=1)


def test_a_wrong_name_or_place_is_one_line_and_makes_nothing(shared_server, tmp_path):
    url = shared_server("sqlite").database_url
    for done, cause in (
        (boardroom("players", "ban", "nobody\x1b[2J", database_url=url), "no player"),
        (boardroom("games", "abort", "1", database_url=url), "no game"),
        (boardroom("games", "list", cwd=tmp_path), "does not exist"),
    ):
        assert (done.returncode, done.stderr.count("\n"), cause in done.stderr) == (1, 1, True)
    assert list(tmp_path.iterdir()) == []
