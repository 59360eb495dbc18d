"""A real SMTP server in the test's own process, and players who read their mail."""

import asyncio
import re
import ssl
import uuid
from email import message_from_bytes, policy

from tests.support.callers import PASSWORD, eventually, ok
from tests.support.ports import own_port

SITE = "https://games.example.com/club"
SENDER = "Zoë's club <games@example.com>"


def new_address():
    return f"{uuid.uuid4().hex[:12]}@example.com"


def code_in(mail):
    return re.search(r"#\S*code=(\w+)", mail.get_content())[1]


class MailServer:
    """It keeps its port while it is stopped. `answers` has any refusal, by command, or `hang`,
    which waits until it `goes_on`."""

    def __init__(self):
        self.port, self.mails, self.answers, self.refused = own_port(), [], {}, []
        self.logins, self._listening, self._sessions = [], None, []
        self._read, self.goes_on = set(), asyncio.Event()

    @property
    def settings(self):
        """For a `boardroom` that sends its mail here."""
        url = f"smtp://127.0.0.1:{self.port}"
        return {"smtp_url": url, "mail_from": SENDER, "public_url": SITE, "turn_mail_seconds": 0}

    async def start(self, certificate=None, *, implicit=False, password=None):
        from aiosmtpd.smtp import SMTP, AuthResult

        tls = None
        if certificate:
            certificate.configure_cert(tls := ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER))

        def authenticate(server, session, envelope, mechanism, login):
            self.logins.append((login.login.decode(), login.password.decode()))
            return AuthResult(success=self.logins[-1][1] == password, handled=False)

        def session():
            self._sessions.append(
                SMTP(
                    self,
                    hostname="mail.test",
                    tls_context=None if implicit else tls,
                    authenticator=authenticate,
                    auth_required=bool(password),
                )
            )
            return self._sessions[-1]

        self._listening = await asyncio.get_running_loop().create_server(
            session, "127.0.0.1", self.port, ssl=tls if implicit else None
        )
        return self

    async def stop(self):
        if self._listening:
            self._listening.close()
        for session in self._sessions:
            if session.transport:
                session.transport.abort()
        await asyncio.sleep(0)

    def to(self, address):
        return [mail for mail in self.mails if mail.recipients == [address]]

    async def next_to(self, address):
        """The first mail to an address that this has not given before."""

        async def look():
            return [mail for mail in self.to(address) if id(mail) not in self._read]

        mail, *_ = await eventually(look, 45)
        self._read.add(id(mail))
        return mail

    async def has_refused(self, count):
        async def look():
            return len(self.refused) >= count

        await eventually(look)

    async def reader(self, visitor, name="ada"):
        """An account with a confirmed `address`."""
        player = await visitor.new_account(name)
        player.address = new_address()
        ok(await give_address(player, player.address))
        code = code_in(await self.next_to(player.address))
        ok(await visitor.post("/v1/email/confirm", {"code": code}), 204)
        return player

    async def handle_MAIL(self, server, session, envelope, address, options):
        if refusal := await self._answer_to("MAIL"):
            return refusal
        envelope.mail_from = address
        return "250 OK"

    async def handle_RCPT(self, server, session, envelope, address, options):
        if refusal := await self._answer_to("RCPT"):
            return refusal
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        if refusal := await self._answer_to("DATA"):
            return refusal
        mail = message_from_bytes(envelope.content.replace(b"\r\n", b"\n"), policy=policy.default)
        mail.recipients, mail.raw = envelope.rcpt_tos, envelope.content
        mail.was_encrypted = server.transport.get_extra_info("ssl_object") is not None
        self.mails.append(mail)
        return "250 OK"

    async def _answer_to(self, command):
        if answer := self.answers.get(command):
            self.refused.append(command)
        if answer == "hang":
            await self.goes_on.wait()
            return None
        return answer


def give_address(player, address, password=PASSWORD):
    return player.call("PATCH", "/v1/me", {"email": address, "current_password": password})
