"""Filling in the forms that several tests pass through."""

import json

from tests.support.callers import PASSWORD, ok


async def submit(tab, heading, verb, username, password=PASSWORD):
    section = tab.region(heading)
    await tab.field("Username", section).fill(username)
    await tab.field("Password", section).fill(password)
    await tab.button(verb, section).click()


async def log_in(tab, account, password=PASSWORD):
    await submit(tab, "Log in", "Log in", account.username, password)


async def introduce(tab, name):
    await tab.field("Your name", tab.dialog).fill(name)
    await tab.button("Continue").click()


async def give_password(tab, verb, password=PASSWORD):
    await tab.field("Your password", tab.dialog).fill(password)
    await tab.button(verb, tab.dialog).click()


async def stored_token(tab):
    key = f"boardroom:token:{tab.home}"
    return json.loads(await tab.page.evaluate("key => localStorage.getItem(key)", key) or "null")


async def playing_as(account):
    """The same account with a new play token, as a browser holds it."""
    login = {"username": account.username, "password": PASSWORD, "scope": "play"}
    made = ok(await account.with_token(None).post("/v1/tokens", login), 201)
    return account.with_token(made["token"])


async def scopes(account):
    """Of all the account's tokens, newest first."""
    return [token["scope"] for token in ok(await account.get("/v1/tokens"))["items"]]


def link(tab, name):
    return tab.page.get_by_role("link", name=name, exact=True)
