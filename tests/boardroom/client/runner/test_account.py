"""`boardroom bot --rated`, and the account that it makes."""

import stat

import pytest

from boardroom.client import ClientError
from boardroom.client.runner.sign_in import account_token_for, token_for
from tests.boardroom.client.proxies import cut, first


def secret_in(file):
    return file.read_text().split()[-1]


@pytest.mark.own_server
async def test_two_rated_commands_started_together_get_ratings(
    server, run_bot, client_of, tmp_path
):
    options = ("--rated", "--opponents", " Bots", "--games", 1)
    bots = [await run_bot("random", server.url, *options) for _ in range(2)]
    said = "".join([await bot.succeeds() for bot in bots])
    ranked = (await client_of(server.url).get_leaderboard("bot")).items
    assert [bot.rated_games for bot in ranked] == [1, 1]

    folder = tmp_path / "state/boardroom"
    assert {stat.S_IMODE(file.stat().st_mode) for file in folder.iterdir()} == {0o600}
    tokens = [secret_in(file) for file in folder.glob("*.token")]
    passwords = [secret_in(file).partition("=")[2] for file in folder.glob("*.account")]
    assert len(tokens) == len(passwords) == 2
    assert not any(secret in said + server.log for secret in tokens + passwords)
    for token in tokens:
        assert [each.scope for each in await client_of(server.url, token).list_tokens()] == ["play"]


async def test_an_ended_token_is_replaced_and_the_account_kept(server, client_of, tmp_path):
    file = tmp_path / "bot.token"
    token = await account_token_for(server.url, "bot", file, renew=False)
    assert await account_token_for(server.url, "bot", file, renew=False) == token
    me = await client_of(server.url, token).get_me()
    await client_of(server.url, token).log_out()
    token = await account_token_for(server.url, "bot", file, renew=False)
    assert await client_of(server.url, token).get_me() == me


async def test_a_guest_in_the_token_file_becomes_the_account(server, client_of, tmp_path):
    file = tmp_path / "bot.token"
    guest = await client_of(
        server.url, await token_for(server.url, "bot", file, renew=False)
    ).get_me()
    token = await account_token_for(server.url, "bot", file, renew=False)
    me = await client_of(server.url, token).get_me()
    assert (me.id, me.account, me.scope) == (guest.id, True, "play")


async def test_a_lost_answer_does_not_lose_the_account(proxy, client_of, tmp_path):
    lose = first(1, cut, then=lambda: None)
    proxy.edit_answer = lambda request, body: (request.method == "PATCH" and lose()) or body
    token = await account_token_for(proxy.url, "bot", tmp_path / "bot.token", renew=True)
    assert [request.method for request in proxy.asked("/v1/me")] == ["PATCH", "PATCH"]
    assert (await client_of(proxy.url, token).get_me()).account


async def test_a_password_that_was_changed_is_reported(server, client_of, tmp_path):
    file = tmp_path / "bot.token"
    await account_token_for(server.url, "bot", file, renew=True)
    owner = client_of(server.url)
    username, password = secret_in(tmp_path / "bot.token.account").split("=")
    await owner.log_in(username, password)
    await owner.update_me(password="another password", current_password=password)
    with pytest.raises(ClientError, match=r"does not take the password in .*bot\.token\.account"):
        await account_token_for(server.url, "bot", file, renew=True)


async def test_a_site_with_a_code_needs_it_only_to_sign_up(serve, run_bot):
    server = serve(sign_up="code", sign_up_code="open sesame", anonymous_reads="off")
    command = ("random", server.url, "--rated", "--games", 0)
    refused = await run_bot(*command)
    assert await refused.ended() == 1
    assert "--sign-up-code" in refused.output
    assert (
        "sesame" not in await (await run_bot(*command, "--sign-up-code", "open sesame")).succeeds()
    )
    assert "made the account" not in await (await run_bot(*command)).succeeds()
