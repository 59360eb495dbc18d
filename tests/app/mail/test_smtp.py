"""Handing a mail to a real SMTP server, and the settings that say how."""

import asyncio
from dataclasses import replace

import pytest
import trustme

from app.mail.letters import Letter
from app.mail.settings import MailServer, mail_settings
from app.mail.smtp import NotSent, Smtp
from app.settings import Settings
from boardroom.errors import CannotRun
from tests.support.mail import SENDER, SITE
from tests.support.servers import boardroom

LETTER = Letter("Hello", "A line\n.\nand Zoë\n", f"{SITE}/v1/email/unsubscribe?code={'a' * 40}")
GOOD = {"smtp_url": "smtp://mail.example.com", "mail_from": SENDER, "public_url": SITE}


@pytest.fixture
def authority(tmp_path, monkeypatch):
    """One that this process trusts."""
    trusted = trustme.CA()
    trusted.cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    return trusted


async def send(smtp, tls, *login, seconds=20):
    server = MailServer("127.0.0.1", smtp.port, tls, *login)
    settings = replace(mail_settings(Settings(**GOOD)), server=server)
    await Smtp(settings, seconds).send("ada@example.com", LETTER, "occasion")


async def failure(*arguments, **more):
    with pytest.raises(NotSent) as raised:
        await send(*arguments, **more)
    return raised.value


async def test_a_mail_arrives_as_it_was_written_after_starttls_and_a_log_in(idle_smtp, authority):
    smtp = await idle_smtp.start(authority.issue_cert("127.0.0.1"), password="s€cret")
    await send(smtp, "starttls", "club", "s€cret")
    (mail,) = smtp.to("ada@example.com")
    assert (mail.was_encrypted, mail["From"], mail.get_content()) == (True, SENDER, LETTER.text)
    assert f"\r\nList-Unsubscribe: <{LETTER.one_click}>\r\n".encode() in mail.raw
    assert mail["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    assert (mail.raw.isascii(), mail.defects) == (True, [])

    wrong = await failure(smtp, "starttls", "club", "guess")
    assert (str(wrong), wrong.lasts) == ("it refused the user or the password (535)", "for_now")
    assert (await failure(smtp, "starttls")).lasts == "for_now"


async def test_smtps_is_encrypted_from_the_start(idle_smtp, authority):
    smtp = await idle_smtp.start(authority.issue_cert("127.0.0.1"), implicit=True)
    await send(smtp, "implicit")
    assert [mail.was_encrypted for mail in smtp.mails] == [True]


@pytest.mark.parametrize("tls", ["starttls", "if_offered", "implicit"])
@pytest.mark.parametrize("wrong", ["host", "authority"])
async def test_a_wrong_certificate_gets_no_mail_and_no_password(idle_smtp, authority, tls, wrong):
    issuer, host = (authority, "other.test") if wrong == "host" else (trustme.CA(), "127.0.0.1")
    smtp = await idle_smtp.start(issuer.issue_cert(host), implicit=tls == "implicit")
    refused = await failure(smtp, tls, "club", "secret")
    assert ("certificate" in str(refused), refused.lasts) == (True, "for_now")
    assert (smtp.mails, smtp.logins) == ([], [])


async def test_a_server_without_starttls_is_used_only_where_that_is_allowed(smtp):
    assert "STARTTLS" in str(await failure(smtp, "starttls", "club", "secret"))
    assert "TLS failed" in str(await failure(smtp, "implicit"))
    assert (smtp.mails, smtp.logins) == ([], [])
    await send(smtp, "if_offered")
    assert [mail.was_encrypted for mail in smtp.mails] == [False]


@pytest.mark.parametrize(
    ("command", "answer", "lasts"),
    [
        ("RCPT", "450 try ada@example.com later", "for_now"),
        ("DATA", "451 4.7.1 busy", "for_now"),
        ("MAIL", "550 unknown sender", "for_now"),
        ("RCPT", "530 log in first", "for_now"),
        ("RCPT", "554 5.7.1 <ada@example.com>: no relaying", "by_policy"),
        ("DATA", "550 5.4.5 over the day's quota", "by_policy"),
        ("RCPT", "550 5.1.1 no ada@example.com here", "for_good"),
        ("DATA", "554 spam", "for_good"),
    ],
)
async def test_a_refusal_is_for_good_only_if_the_operator_cannot_mend_it(
    smtp, command, answer, lasts
):
    smtp.answers[command] = answer
    refused = await failure(smtp, "none")
    assert (refused.lasts, refused.may_have_gone) == (lasts, False)
    assert (answer[:3] in str(refused), "@" in str(refused)) == (True, False)


async def test_a_server_that_is_down_or_hangs_is_given_up_on_for_now(idle_smtp):
    down = await failure(idle_smtp, "none")
    assert (str(down), down.may_have_gone) == ("the connection failed: Connection refused", False)
    (await idle_smtp.start()).answers["DATA"] = "hang"
    hung = await failure(idle_smtp, "none", seconds=2)
    assert ("within 2 s" in str(hung), hung.lasts, hung.may_have_gone) == (True, "for_now", True)


@pytest.mark.parametrize(
    ("url", "server"),
    [
        ("smtp://mail.example.com", ("mail.example.com", 587, "starttls")),
        (" SMTPS://Mail.Example.com/\n", ("mail.example.com", 465, "implicit")),
        ("smtp://a@b.c:p%2F@ss+@10.0.0.1:25", ("10.0.0.1", 25, "starttls", "a@b.c", "p/@ss+")),
        ("smtp://localhost:25", ("localhost", 25, "if_offered")),
        ("smtp://localhost.example.com", ("localhost.example.com", 587, "starttls")),
        ("smtp://[::1]:25?starttls=off", ("::1", 25, "none")),
    ],
)
def test_a_url_names_its_server(url, server):
    assert mail_settings(Settings(**GOOD | {"smtp_url": url})).server == MailServer(*server)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *(("smtp_url", url) for url in ("mail.example.com", "http://u:secret@h", "smtp://")),
        *(("smtp_url", f"smtp://u:secret{sign}x@h") for sign in "/?#"),
        *(("smtp_url", f"smtp://u:secret@h{end}") for end in (":0", ":x", "?starttls=off", " h")),
        ("smtp_url", "smtp://secret@h"),
        *(("mail_from", text) for text in (None, "games", "a@b.c, d@e.f", "a@b.c\nBcc: d@e.f")),
        *(("mail_from", text) for text in ("Club <", "zoë@example.com", "@", "'a@b.c'")),
        *(("public_url", url) for url in (None, "example.com", "ftp://h", "https://h/#/")),
        *(("public_url", url) for url in ("https://h/?a=1", "https://h/a b", "https://h/\na")),
    ],
)
def test_a_bad_setting_is_named_and_the_password_is_not_shown(name, value):
    with pytest.raises(CannotRun, match=f"BOARDROOM_{name.upper()}") as raised:
        mail_settings(Settings(**GOOD | {name: value}))
    assert "secret" not in str(raised.value)


def test_a_bad_setting_stops_the_server_with_one_line(tmp_path):
    where = {"cwd": tmp_path, "database_url": f"sqlite:///{tmp_path}/test.db"}
    ended = boardroom("serve", **where, smtp_url="smtp://127.0.0.1", mail_from=SENDER)
    (line,) = ended.stderr.splitlines()
    assert (ended.returncode > 0, "needs BOARDROOM_PUBLIC_URL" in line) == (True, True)


async def test_an_operator_can_try_the_settings(smtp, tmp_path):
    async def run(address, **settings):
        where = {"cwd": tmp_path, "database_url": "sqlite:///unused.db"}
        ended = await asyncio.to_thread(boardroom, "mail", "test", address, **where | settings)
        return ended.returncode == 0, (ended.stdout + ended.stderr).strip().removeprefix("error: ")

    server = f"127.0.0.1:{smtp.port}"
    took = await run("Ada <ada@example.com>", **smtp.settings)
    assert took == (True, f"{server} took the mail for ada@example.com")
    assert SITE in smtp.to("ada@example.com")[0].get_content()
    smtp.answers["RCPT"] = "550 no such \x1b[31muser"
    worked, said = await run("ada@example.com", **smtp.settings)
    assert (worked, "it answered 550: no such" in said, "\x1b" in said) == (False, True, False)
    assert "BOARDROOM_SMTP_URL" in (await run("ada@example.com"))[1]
    assert "must be like" in (await run("ada", **smtp.settings))[1]
    assert list(tmp_path.glob("*.db")) == []
