"""Settings, from flags, variables and files."""

import os

import pytest

from app import environment
from app.settings import Settings, load_settings
from boardroom.errors import CannotRun
from tests.support.servers import ROOT


@pytest.fixture
def variables(monkeypatch):
    for name in ["PORT", "DATABASE_URL", *(n for n in os.environ if n.startswith("BOARDROOM_"))]:
        monkeypatch.delenv(name, raising=False)
    return lambda **values: [monkeypatch.setenv(name, value) for name, value in values.items()]


def test_a_flag_beats_our_variable_which_beats_the_hosts(variables):
    variables(PORT="1", DATABASE_URL="sqlite:///hosts.db")
    assert (load_settings().port, load_settings().database_url) == (1, "sqlite:///hosts.db")
    variables(BOARDROOM_PORT=" 2 ", BOARDROOM_RATE_LIMITS="OFF", BOARDROOM_HOST="")
    assert (load_settings().port, load_settings().rate_limits) == (2, False)
    assert load_settings(port="3").port == 3


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("PORT", "http"),
        ("BOARDROOM_PORT", "65536"),
        ("BOARDROOM_WORKERS", "0"),
        ("BOARDROOM_RATE_LIMITS", "sometimes"),
        ("BOARDROOM_TRUSTED_PROXIES", "the proxy"),
        ("BOARDROOM_CORS_ORIGINS", "example.com"),
        ("BOARDROOM_SHARK_SECONDS", "nan"),
        ("BOARDROOM_SIGN_UP", "invited"),
        ("BOARDROOM_SIGN_UP", "code"),
    ],
)
def test_a_bad_setting_is_named(variables, name, value):
    variables(**{name: value})
    with pytest.raises(CannotRun, match=f"^{name}: [^\n]+$"):
        load_settings()


def test_the_docs_list_every_setting():
    text = (ROOT / "docs/settings.md").read_text()
    assert [n for n in Settings.model_fields if f"`BOARDROOM_{n.upper()}`" not in text] == []


def overridden():
    return list(environment.overridden_files(Settings.model_fields))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", ["BOARDROOM_DATABASE_URL_FILE", "DATABASE_URL_FILE"])
def test_a_file_gives_a_setting_however_it_was_saved(variables, tmp_path, name, encoding):
    (tmp_path / "url").write_text("sqlite:///é.db\r\n", encoding)
    variables(**{name: str(tmp_path / "url")})
    assert (load_settings().database_url, overridden()) == ("sqlite:///é.db", [])


def test_every_setting_can_come_from_a_file(variables, tmp_path):
    (tmp_path / "seven").write_text("7\n")
    for name in Settings.model_fields:
        variables(**{f"BOARDROOM_{name.upper()}_FILE": str(tmp_path / "seven")})
        assert environment.find(name).value == "7"


@pytest.mark.parametrize(
    ("content", "cause"),
    [(None, "No such file"), (b" \n", "empty"), (b"\xff\x01x", "UTF-8"), (b"x" * 70_000, "over")],
    ids=["missing", "empty", "binary", "huge"],
)
def test_a_file_that_gives_nothing_never_falls_back_on_the_default(
    variables, tmp_path, content, cause
):
    if content:
        (tmp_path / "url").write_bytes(content)
    variables(BOARDROOM_DATABASE_URL_FILE=str(tmp_path / "url"))
    with pytest.raises(CannotRun, match=f"^BOARDROOM_DATABASE_URL_FILE: .*{cause}"):
        load_settings()


def test_a_file_that_is_not_read_is_pointed_out(variables):
    variables(BOARDROOM_WORKERS="2", BOARDROOM_WORKERS_FILE="/none")
    assert load_settings().workers == 2
    assert overridden() == ["BOARDROOM_WORKERS_FILE is ignored, since BOARDROOM_WORKERS is set"]


@pytest.mark.parametrize("suffix", ["", "_FILE"])
def test_a_misspelt_variable_stops_it_and_names_the_nearest(variables, suffix):
    variables(**{f"BOARDROOM_DATABSE_URL{suffix}": "secret"})
    with pytest.raises(
        CannotRun, match=f"a setting; the nearest is BOARDROOM_DATABASE_URL{suffix}$"
    ):
        load_settings()


def test_a_bots_own_variables_are_ignored(variables):
    variables(BOARDROOM_SEED="1", BOARDROOM_KEY="br_key.x")
    assert load_settings() == Settings()


def test_a_sign_up_code_alone_is_asked_for(variables):
    variables(BOARDROOM_SIGN_UP_CODE="sesame")
    assert load_settings().sign_up == "code"
    variables(BOARDROOM_SIGN_UP="closed")
    assert load_settings().sign_up == "closed"


def test_what_kubernetes_sets_for_a_service_is_no_setting(variables):
    for service in ("BOARDROOM", "BOARDROOM_DB"):
        links = {
            "PORT": "tcp://10.0.0.1:80",
            "PORT_80_TCP": "tcp://10.0.0.1:80",
            "PORT_80_TCP_ADDR": "10.0.0.1",
            "SERVICE_HOST": "10.0.0.1",
            "SERVICE_PORT_HTTP": "80",
        }
        variables(**{f"{service}_{name}": value for name, value in links.items()})
    variables(PORT="8080")
    assert (load_settings().port, overridden()) == (8080, [])
