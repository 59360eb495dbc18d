"""Addresses and forgotten passwords, through the API and a real mail server."""

import asyncio
import re
import time

import pytest

from app.players.addresses import checked_address, mailbox_key
from boardroom.wire.problems import Refusal
from tests.support.callers import PASSWORD, eventually, ok, refusal
from tests.support.databases import count, dump, holding, run_sql
from tests.support.mail import SITE, code_in, give_address, new_address
from tests.support.operators import log_in, new_identity, new_key, new_moderator

NEW_PASSWORD = "a new password"
NO_GOOD = (422, "invalid_code")


@pytest.fixture
def visitor(serve, visit, smtp, database_url):
    return visit(serve(database_url, **smtp.settings))


@pytest.fixture
def on_sqlite(serve, visit, smtp):
    return visit(serve(**smtp.settings))


async def all_is_sent(visitor):
    """Apart from any that a limit has put off for an hour."""

    async def look():
        soon = f"jobs WHERE kind = 'account_mail' AND due_at < {int(time.time() + 1800)}000"
        return not count(visitor.server.database_url, soon)

    await eventually(look)


async def reset_code(visitor, smtp, address):
    ok(await visitor.post("/v1/password-resets", {"email": address}), 202)
    return code_in(await smtp.next_to(address))


def reset(visitor, code, password=NEW_PASSWORD):
    return visitor.post("/v1/password-resets/confirm", {"code": code, "password": password})


def confirm(visitor, code):
    return visitor.post("/v1/email/confirm", {"code": code})


@pytest.mark.parametrize(
    "typed",
    [" ada@example.com\n", "ada@EXAMPLE.com", "Ada <ada@example.com>", "mailto:ada@example.com"],
)
def test_an_address_is_taken_as_people_paste_it(typed):
    assert checked_address(typed) == "ada@example.com"


@pytest.mark.parametrize(
    "typed",
    [
        *("ada", "ada@gmail", "a@b.co, c@d.co", "a@b.co\r\nBcc: c@d.co", "zoë@example.com"),
        *("=?utf-8?q?x=40y?=@example.com", "a@[127.0.0.1]", "a\0@b.co", "a" * 60_000 + "@b.co"),
    ],
    ids=range(9),
)
def test_what_is_not_one_plain_address_is_refused(typed):
    with pytest.raises(Refusal, match=r"^email: "):
        checked_address(typed)


def test_spellings_of_one_mailbox_share_its_limit():
    assert (
        mailbox_key("A.da+1@example.com") == mailbox_key("ada@example.com") != mailbox_key("a@b.c")
    )


async def test_an_address_is_used_only_once_it_is_confirmed(visitor, smtp):
    ada, address = await visitor.new_account("Visit evil example"), new_address()
    assert ok(await visitor.get("/v1/site"))["mail"]
    me = ok(await give_address(ada, address))
    assert (me["email"], me["pending_email"], me["turn_mails"]) == (None, address, True)
    mail = await smtp.next_to(address)
    assert f"{SITE}/#/email/confirm?code=" in mail.get_content()
    assert not re.search(f"evil|{ada.username}", mail.as_string())
    assert code_in(mail) not in dump(visitor.server.database_url)
    ok(await visitor.post("/v1/password-resets", {"email": address}), 202)
    await all_is_sent(visitor)
    assert smtp.to(address) == [mail]

    assert refusal(await reset(visitor, code_in(mail))) == NO_GOOD
    ok(await confirm(visitor, f" {code_in(mail).upper()}\n"), 204)
    assert refusal(await confirm(visitor, code_in(mail))) == NO_GOOD
    me = ok(await ada.get("/v1/me"))
    assert (me["email"], me["pending_email"]) == (address, None)
    assert address not in visitor.server.log


async def test_an_address_takes_a_full_token_and_the_password(on_sqlite, smtp):
    ada, guest = await smtp.reader(on_sqlite), await on_sqlite.sign_up()
    playing = await log_in(ada, scope="play")
    for address in (new_address(), None):
        assert refusal(await give_address(ada, address, None)) == (403, "wrong_password")
        assert refusal(await give_address(playing, address)) == (403, "scope_too_narrow")
    assert refusal(await give_address(guest, new_address())) == (403, "account_required")
    identity = await new_identity(await new_key(on_sqlite))
    assert refusal(await give_address(identity, new_address()))[0] == 403
    me = ok(await playing.call("PATCH", "/v1/me", {"turn_mails": False}))
    assert (me["turn_mails"], me["email"]) == (False, ada.address)

    at_once = {"username": "grace", "password": PASSWORD, "email": ada.address}
    assert ok(await guest.call("PATCH", "/v1/me", at_once))["pending_email"] == ada.address
    ok(await confirm(on_sqlite, code_in(await smtp.next_to(ada.address))))
    ok(await on_sqlite.post("/v1/password-resets", {"email": ada.address.upper()}))
    text = (await smtp.next_to(ada.address)).get_content()
    codes = dict(re.findall(r"Username: (\w+)\n\S+code=(\w+)", text))
    assert list(codes) == [ada.username, "grace"]
    assert ok(await reset(on_sqlite, codes["grace"])) == {"username": "grace"}
    await log_in(ada)


async def test_a_reset_works_once_and_ends_every_token_and_link(visitor, smtp):
    ada = await smtp.reader(visitor)
    ok(await give_address(ada, thiefs := new_address()))
    thiefs_code = code_in(await smtp.next_to(thiefs))
    socket = await ada.socket()
    first, second = [await reset_code(visitor, smtp, ada.address) for _ in range(2)]
    assert refusal(await reset(visitor, first, "short")) == (422, "invalid_request")

    replies = await asyncio.gather(*(reset(visitor, first) for _ in range(3)))
    assert sorted(reply.status_code for reply in replies) == [200, 422, 422]
    assert refusal(await reset(visitor, second)) == NO_GOOD
    assert refusal(await confirm(visitor, thiefs_code)) == NO_GOOD
    assert (await ada.get("/v1/me")).json()["reason"] == "password_changed"
    assert await socket.closed() == 1008
    await log_in(ada, password=NEW_PASSWORD)
    assert "password" in (await smtp.next_to(ada.address))["Subject"]


async def test_a_link_to_reset_lasts_an_hour_and_only_for_its_address(on_sqlite, smtp):
    ada, url = await smtp.reader(on_sqlite), on_sqlite.server.database_url
    code = await reset_code(on_sqlite, smtp, ada.address)
    run_sql(url, "UPDATE mail_codes SET expires_at = expires_at - 3600000;")
    assert refusal(await reset(on_sqlite, code)) == NO_GOOD

    code = await reset_code(on_sqlite, smtp, ada.address)
    ok(await give_address(ada, new := new_address()))
    ok(await confirm(on_sqlite, code_in(await smtp.next_to(new))))
    assert refusal(await reset(on_sqlite, code)) == NO_GOOD
    told = await smtp.next_to(ada.address)
    assert ("address" in told["Subject"], new in told.as_string()) == (True, False)

    change = {"password": NEW_PASSWORD, "current_password": PASSWORD, "email": None}
    assert ok(await ada.call("PATCH", "/v1/me", change))["email"] is None
    subjects = {(await smtp.next_to(new))["Subject"].split()[1] for _ in range(2)}
    assert subjects == {"password", "address"}


async def test_the_answer_to_a_request_to_reset_does_not_depend_on_any_account(
    serve, visit, smtp, cluster
):
    visitor = visit(serve(url := cluster.new_database(), **smtp.settings))
    ada, stranger = await smtp.reader(visitor), new_address()
    async with holding(url, "LOCK players"):  # A look for an account would stick.
        known, unknown = [
            await visitor.post("/v1/password-resets", {"email": address})
            for address in (ada.address, stranger)
        ]
    assert (known.status_code, known.text) == (unknown.status_code, unknown.text)
    assert (known.status_code, stranger in dump(url)) == (202, False)
    assert ada.username in (await smtp.next_to(ada.address)).get_content()
    assert smtp.to(stranger) == []


async def test_no_one_can_flood_a_mailbox_from_any_number_of_accounts_or_replicas(
    serve, visit, smtp, cluster
):
    url = cluster.new_database()
    visitors = [visit(serve(url, **smtp.settings)) for _ in range(2)]
    ada, accounts = await smtp.reader(visitors[0]), [await each.new_account() for each in visitors]
    for _ in range(4):
        ok(await give_address(accounts[0], "victim@example.com"))
    await all_is_sent(ada)
    assert len(smtp.to("victim@example.com")) == 3
    for n in range(8):
        ok(await give_address(accounts[n % 2], "victim@example.com"))
        ok(await visitors[n % 2].post("/v1/password-resets", {"email": ada.address}))
    await all_is_sent(ada)
    assert (len(smtp.to("victim@example.com")), len(smtp.to(ada.address))) == (5, 1 + 5)

    ok(await reset(ada, code_in(smtp.to(ada.address)[1])))
    await all_is_sent(ada)
    ok(await visitors[0].post("/v1/password-resets", {"email": ada.address}))
    await all_is_sent(ada)
    ok(await reset(ada, code_in(smtp.to(ada.address)[-1]), PASSWORD))
    ada, address = await log_in(ada), ada.address
    for _ in range(4):
        ok(await ada.call("PATCH", "/v1/me", {"password": PASSWORD, "current_password": PASSWORD}))
    await all_is_sent(ada)
    assert sum("was changed" in mail["Subject"] for mail in smtp.to(address)) == 5


async def test_the_operators_reset_removes_the_address_and_leaves_no_trace_of_it(on_sqlite, smtp):
    thief, key = await smtp.reader(on_sqlite), await new_key(on_sqlite)
    code = await reset_code(on_sqlite, smtp, thief.address)
    password = ok(await key.post(f"/v1/admin/players/{thief.id}/reset-password"))["password"]
    assert refusal(await reset(on_sqlite, code)) == NO_GOOD
    assert ok(await (await log_in(thief, password=password)).get("/v1/me"))["email"] is None

    async def is_wiped():
        files = on_sqlite.server.folder.glob("test.db*")
        return all(thief.address.encode() not in file.read_bytes() for file in files)

    await eventually(is_wiped)


async def test_one_account_can_try_only_a_few_addresses(serve, visit, smtp):
    ada = await visit(serve(rate_limits="on", **smtp.settings)).new_account()
    replies = [await give_address(ada, new_address()) for _ in range(6)]
    assert [reply.status_code for reply in replies] == [200] * 5 + [429]


async def test_an_address_is_exported_to_no_moderator_and_is_erased_everywhere(visitor, smtp):
    ada, key = await smtp.reader(visitor), await new_key(visitor)
    moderator, path = await new_moderator(visitor), f"/v1/admin/players/{ada.id}"
    await reset_code(visitor, smtp, ada.address)
    smtp.answers["RCPT"] = "450 later"
    change = {"email": (pending := new_address()), "password": NEW_PASSWORD}
    ok(await ada.call("PATCH", "/v1/me", change | {"current_password": PASSWORD}))
    for export in (await ada.get("/v1/me/export"), await key.get(f"{path}/export")):
        assert (ok(export)["email"], ok(export)["pending_email"]) == (ada.address, pending)
    for each in (path, f"{path}/export", "/v1/admin/players", f"/v1/players/{ada.id}"):
        assert "@example.com" not in (await moderator.get(each)).text

    await smtp.has_refused(2)
    ok(await ada.call("DELETE", "/v1/me"))
    url = visitor.server.database_url
    assert "@example.com" not in dump(url)
    assert (count(url, "mail_codes"), count(url, "subscriptions")) == (0, 0)


async def test_without_a_mail_server_no_address_is_taken(server_on, visit):
    ada = await visit(server_on("sqlite")).new_account()
    assert not ok(await ada.get("/v1/site"))["mail"]
    assert refusal(await give_address(ada, new_address())) == (409, "no_mail")
    assert ok(await give_address(ada, None))["email"] is None
    answer = ok(await ada.post("/v1/password-resets", {"email": new_address()}), 202)
    assert "operator" in answer["detail"]
