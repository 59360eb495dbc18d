"""Where the links in mails lead. None of these needs a token."""

from typing import Annotated
from urllib.parse import quote

from fastapi import Query, Response
from fastapi.responses import RedirectResponse

from app.http.body import Body
from app.http.responses import answer, secret
from app.http.routing import NO_CONTENT, Answer, Routes, Service
from app.mail.service import WILL_MAIL, MailService
from app.players.auth import Address
from app.players.examples import LOG_IN
from boardroom.wire import players as wire

routes = Routes("mail", "Confirming an address, stopping mail, and forgotten passwords.", "/v1")

_CODE = "3f1c0de5" * 5

Mail = Service[MailService]
Code = Annotated[str, Query(description="From the mail's `List-Unsubscribe` header.")]


@routes.post(
    "/email/confirm", "confirmEmail", NO_CONTENT, problems=["invalid_code"], example={"code": _CODE}
)
async def confirm_an_address(mail: Mail, _: Address, link: Body[wire.MailedCode]) -> Response:
    """Begin to use the address given to `PATCH /v1/me`. A code works once, within a day."""
    await mail.confirm(link.code)
    return Response(status_code=204)


@routes.post("/email/unsubscribe", "unsubscribe", NO_CONTENT, problems=["invalid_code"])
async def stop_mail_about_games(mail: Mail, _: Address, code: Code = "") -> Response:
    """Turn off the `turn_mails` of whoever was sent this code, as in RFC 8058.

    Any body is ignored. A code works any number of times, for 90 days.
    """
    await mail.unsubscribe(code)
    return Response(status_code=204)


@routes.get(
    "/email/unsubscribe",
    "openUnsubscribePage",
    Answer(None, status=303, headers=("Location",), description="See the page."),
)
async def open_the_page_that_stops_mail(_: Address, code: Code = "") -> Response:
    """For a mail reader that opens the link rather than post to it. It changes nothing."""
    return RedirectResponse(f"../../#/email/unsubscribe?code={quote(code, safe='')}", 303)


@routes.post(
    "/password-resets",
    "requestPasswordReset",
    Answer(wire.Accepted, lambda: WILL_MAIL, status=202),
    example={"email": "ada@example.com"},
)
async def ask_to_reset_a_password(
    mail: Mail, address: Address, request: Body[wire.ResetRequest]
) -> Response:
    """Mail a link, with the username, to a confirmed address. The answer is the same for any."""
    return answer(await mail.ask_for_reset(request.email, address), 202)


@routes.post(
    "/password-resets/confirm",
    "confirmPasswordReset",
    Answer(wire.RecoveredAccount, lambda: wire.RecoveredAccount(LOG_IN["username"])),
    problems=["invalid_code"],
    example={"code": _CODE, "password": LOG_IN["password"]},
)
async def choose_a_new_password(
    mail: Mail, _: Address, request: Body[wire.ResetConfirmation]
) -> Response:
    """A code works once, within an hour. Every token of the account ends."""
    return secret(await mail.reset(request), 200)
