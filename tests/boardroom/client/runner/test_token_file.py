"""The token file, and who a bot is at a server."""

import stat

import pytest

from boardroom.client import ClientError, Disconnected
from boardroom.client.runner import sign_in
from boardroom.client.runner.sign_in import token_for
from boardroom.client.runner.token_file import own_token_file, read_token, save_token
from tests.boardroom.client.proxies import first, page
from tests.support.ports import own_port

HERE, THERE = "http://localhost:8000", "https://example.com"
CLEAN = f"{THERE} br_there\n{HERE} br_Here-1\n"


@pytest.fixture
def file(tmp_path):
    return tmp_path / "bot.token"


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode(),
        CLEAN.rstrip().encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        CLEAN.replace("\n", "\r").replace(" ", "\t").encode("utf-16-be"),
        CLEAN.replace(" ", "\N{NO-BREAK SPACE}").encode(),
        f"# Zoë's\n\n  localhost:8000/   'br_Here-1'  # local\n{THERE}/ Bearer br_there\n".encode(),
        f"{HERE} br_older\n{CLEAN}".encode(),
    ],
    ids=["clean", "mark", "utf-16", "cr and tabs", "no-break space", "typed", "renewed"],
)
def test_a_file_reads_the_same_however_it_was_saved_and_can_be_added_to(file, saved):
    file.write_bytes(saved)
    assert read_token(file, HERE) == "br_Here-1"
    assert read_token(file, "http://localhost:8001") is None
    assert read_token(file, "http://example.com") is None
    save_token(file, "http://third", "br_third", after=None)
    tokens = [read_token(file, server) for server in (HERE, THERE, "http://third")]
    assert tokens == ["br_Here-1", "br_there", "br_third"]


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        (b"br_secret\n", "line 1 must be a server's URL, a space"),
        (b"\nbr_secret localhost:8000\n", "line 2 must be"),
        (b"ftp://localhost br_secret\n", "line 1 must be"),
        (b"localhost br_secret\xff\n", "not valid text"),
        (b"#" * 2**21, "too large"),
    ],
    ids=["no server", "reversed", "bad url", "not text", "huge"],
)
def test_a_bad_file_is_refused_unquoted_and_left_as_it_is(file, saved, cause):
    file.write_bytes(saved)
    file.chmod(0o644)
    for use in lambda: read_token(file, HERE), lambda: save_token(file, HERE, "new", after=None):
        with pytest.raises(ClientError, match=cause) as refusal:
            use()
        assert str(file) in str(refusal.value)
        assert "br_secret" not in str(refusal.value)
    assert (file.read_bytes(), mode(file)) == (saved, 0o644)


def test_a_folder_is_no_token_file(tmp_path):
    with pytest.raises(ClientError, match="Is a directory"):
        read_token(tmp_path, HERE)


def test_only_its_owner_can_read_a_token_file(tmp_path):
    file = tmp_path / "new" / "bot.token"
    save_token(file, HERE, "br_here", after=None)
    assert (mode(file), mode(file.parent)) == (0o600, 0o700)
    file.chmod(0o664)
    read_token(file, HERE)
    assert mode(file) == 0o600


def test_of_two_copies_that_sign_up_together_the_first_to_save_wins(file):
    assert save_token(file, HERE, "br_first", after=None) == "br_first"
    assert save_token(file, HERE, "br_second", after=None) == "br_first"
    assert read_token(file, HERE) == "br_first"


def test_any_name_has_a_file_of_its_own_in_one_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    files = set()
    for name in ("ada", "Ada", "../../ada", "机器人", "ロボット", "a" * 500):
        with own_token_file(name, HERE, []) as file:
            files.add(file)
    assert len(files) == 6
    assert {file.parent for file in files} == {tmp_path / "boardroom"}


async def test_a_token_goes_only_to_the_server_that_issued_it(server, proxy_to, file):
    one, other = await proxy_to(server), await proxy_to(server)
    token = await token_for(one.url, "ada", file, renew=True)
    assert await token_for(other.url, "ada", file, renew=True) != token
    assert [request.headers.get("authorization") for request in other.requests] == [None]
    assert await token_for(one.url, "ada", file, renew=True) == token


async def test_a_token_that_the_server_has_forgotten_is_renewed_only_if_allowed(server, file):
    file.write_text(f"{server.url} br_forgotten\n")
    with pytest.raises(ClientError, match="no longer takes its token"):
        await token_for(server.url, "ada", file, renew=False)
    token = await token_for(server.url, "ada", file, renew=True)
    assert file.read_text() == f"{server.url} br_forgotten\n{server.url} {token}\n"


async def test_a_proxys_page_is_never_taken_for_a_forgotten_token(proxy, file):
    proxy.intercept = first(2, lambda _: page(502))
    token = await token_for(proxy.url, "ada", file, renew=True)
    proxy.intercept = first(1, lambda _: page(401))
    with pytest.raises(ClientError, match="HTTP 401"):
        await token_for(proxy.url, "ada", file, renew=True)
    assert await token_for(proxy.url, "ada", file, renew=True) == token


async def test_a_server_that_has_never_answered_is_given_up_on(file, monkeypatch):
    monkeypatch.setattr(sign_in, "FIRST_CONTACT_SECONDS", 0.05)
    with pytest.raises(Disconnected, match="connection refused"):
        await token_for(f"http://127.0.0.1:{own_port()}", "ada", file, renew=True)
    assert not file.exists()
