"""An operator runs a small site, and its moderator deals with a troll."""

import pytest

from tests.support.callers import ok, refusal
from tests.support.operators import command
from tests.support.tables import Table

pytestmark = pytest.mark.journey


async def test_from_a_report_to_a_ban_a_backup_and_a_restore(serve, visit, tmp_path):
    visitor = visit(server := serve())
    moderator, ada, troll = [await visitor.new_account(name) for name in ("Mo", "Ada", "Troll")]
    await command(server, "players", "promote", moderator.username)

    # Ada blocks and reports him, and they play on.
    table = await Table.seat([troll, ada])
    ok(await troll.do("chat", table.game, {"text": "You play badly"}))
    ok(await ada.post("/v1/reports", {"player": troll.id, "reason": "Rude", "game": table.id}))
    ok(await ada.call("PUT", f"/v1/me/blocks/{troll.id}"))
    await table.play(20)

    # The moderator reads the evidence, mutes him, and then bans him for a day.
    (report,) = ok(await moderator.get("/v1/admin/reports", status="open"))["items"]
    assert [line["text"] for line in report["lines"]] == ["You play badly"]
    ok(await moderator.post(f"/v1/admin/players/{troll.id}/mute", {"reason": "Rude"}))
    assert refusal(await troll.do("chat", table.game, {"text": "Again"})) == (403, "muted")
    ok(await moderator.post(f"/v1/admin/players/{troll.id}/ban", {"seconds": 86400}))
    ok(await moderator.post(f"/v1/admin/reports/{report['id']}/close"))
    assert (await ada.read(table.game))["status"] == "finished"

    # The operator takes a backup, prunes too much, and goes back to the backup.
    await command(server, "backup", tmp_path / "backup.db")
    assert "games deleted: 1" in await command(server, "prune", "--older-than", "0s")
    server.process.terminate()
    assert server.process.wait(30) == 0
    await command(server, "restore", tmp_path / "backup.db")
    server.start()
    assert len(ok(await ada.get(f"/v1/games/{table.id}/record"))["moves"]) == 20
    assert refusal(await troll.get("/v1/me")) == (403, "banned")
    acts = [line.split()[-2] for line in (await command(server, "log")).splitlines()]
    assert acts == ["close_report", "ban", "mute", "promote"]
