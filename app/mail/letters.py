"""The words of every mail. They are plain text, and a subject holds nothing that a player typed."""

import re
from collections.abc import Mapping
from typing import NamedTuple
from urllib.parse import urlsplit

from app.games.game import Game
from app.runtime.clock import Millis, as_datetime

# What makes a mail reader take text for a link or an address, with the forms that look alike.
_JOINS_A_LINK = re.compile(r"[.:@\\\u2024\u3002\ufe52\ufe55\ufe6b\uff0e\uff1a\uff20\uff61](?=\S)")


class Letter(NamedTuple):
    subject: str
    text: str
    one_click: str | None = None
    """The URL that stops such mail when it is posted to, as in RFC 8058."""


def inert(name: str) -> str:
    """A player's text with no link left in it: `evil.example` becomes `evil[.]example`."""
    return _JOINS_A_LINK.sub(r"[\g<0>]", name)


class Letters:
    def __init__(self, public_url: str, contact: str | None) -> None:
        self._url, self._site, self._contact = public_url, urlsplit(public_url).hostname, contact

    def test(self) -> Letter:
        return _letter(f"A test from {self._site}", f"Mail works. Links will lead to {self._url}/")

    def confirm(self, code: str) -> Letter:
        """Anyone can have this sent to a stranger, so it says nothing of who asked."""
        return _letter(
            f"Confirm your address at {self._site}",
            f"Someone has given this address for their account at {self._site}."
            " If that was you, confirm it within a day:",
            self._link("confirm", code),
            "If it was not, ignore this mail. The address will not be used.",
        )

    def reset(self, codes: Mapping[str, str]) -> Letter:
        """`codes` has one for each account with the address, by its username."""
        links = [f"Username: {inert(name)}\n{self._link('reset', c)}" for name, c in codes.items()]
        if any(inert(name) != name for name in codes):
            links.append("The brackets around a sign are not part of a username.")
        return _letter(
            f"Choose a new password at {self._site}",
            "To choose a new password, follow the link within an hour. It works once.",
            *links,
            "If you did not ask for this, ignore it. Your password stays as it is.",
        )

    def password_changed(self, username: str, at: Millis) -> Letter:
        return _letter(
            f"Your password at {self._site} was changed",
            f"The password of your account, {inert(username)}, was changed {_on(at)}.",
            f"If you did not ask for that, choose a new one now:\n{self._url}/#/email/forgot",
            self._operator(),
        )

    def address_changed(self, username: str, at: Millis, *, removed: bool) -> Letter:
        what = "removed" if removed else "changed"
        return _letter(
            f"Your address at {self._site} was {what}",
            f"The address of your account, {inert(username)}, was {what} {_on(at)}."
            " No more mail about it will come here.",
            "If you did not do that, someone else has your password. Tell the site's operator.",
            self._operator(),
        )

    def turn(self, game: Game, player: str, code: str) -> Letter:
        opening = f"It is your move in your game with {_others(game, player)}."
        return self._about(game, code, "Your move", opening, _deadline(game))

    def reminder(self, game: Game, player: str, code: str) -> Letter:
        opening = f"Your game with {_others(game, player)} is still waiting for your move."
        return self._about(game, code, "Your time is running out", opening, _deadline(game))

    def invitation(self, game: Game, player: str, code: str) -> Letter:
        host = game.people.get(game.host or "")
        whose = f"{inert(host.player.name)}'s" if host and game.host != player else "your"
        what = "rematch" if game.setup.rematch_of else "table"
        opening = f"A seat is held for you at {whose} {what}. You can accept or decline it."
        lapse = f"The table waits until {_moment(game.expires_at)}." if game.expires_at else None
        return self._about(game, code, "A seat is held for you", opening, lapse)

    def round(self, game: Game, player: str, code: str) -> Letter:
        opening = f"A round of your tournament has begun. You play {_others(game, player)}."
        standings = f"The tournament:\n{self._url}/#/tournaments/{game.setup.tournament}"
        return self._about(game, code, "Your round has begun", opening, standings)

    def _about(self, game: Game, code: str, subject: str, opening: str, more: str | None) -> Letter:
        """The subject names the game, or a mail reader would thread all games together."""
        return _letter(
            f"{subject}: game {game.id[-6:]} at {self._site}",
            opening,
            f"{self._url}/#/games/{game.id}",
            more,
            f"To stop mail about your games:\n{self._link('unsubscribe', code)}",
        )._replace(one_click=f"{self._url}/v1/email/unsubscribe?code={code}")

    def _link(self, page: str, code: str) -> str:
        """A browser keeps a fragment to itself, so the code reaches no server's log."""
        return f"{self._url}/#/email/{page}?code={code}"

    def _operator(self) -> str | None:
        return self._contact and f"To reach the operator: {self._contact}"


def _letter(subject: str, *paragraphs: str | None) -> Letter:
    return Letter(subject, "\n\n".join(filter(None, paragraphs)) + "\n")


def _others(game: Game, player: str) -> str:
    *first, last = (
        inert(game.people[seat.player].player.name) for seat in game.seats if seat.player != player
    )
    return f"{', '.join(first)} and {last}" if first else last


def _deadline(game: Game) -> str | None:
    if game.countdown is None:
        return None
    runs_out = _on(game.countdown.deadline + game.countdown.owed)
    return f"Your clock runs out {runs_out}, and then a house bot moves for you."


def _on(time: Millis) -> str:
    return f"on {_moment(time)}"


def _moment(time: Millis) -> str:
    moment = as_datetime(time)
    return f"{moment:%A} {moment.day} {moment:%B} at {moment:%H:%M} UTC"
