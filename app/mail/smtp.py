"""Handing one mail to the operator's mail server."""

import asyncio
import os
import socket
import ssl
from contextlib import suppress
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import format_datetime
from functools import cached_property
from hashlib import blake2b
from urllib.parse import urlsplit

import aiohappyeyeballs
import aiosmtplib

from app.mail.letters import Letter
from app.mail.settings import MailSettings
from app.runtime import clock
from app.runtime.lookups import look_up

SECONDS_TO_SEND = 60

_SECONDS_TO_SAY_GOODBYE = 1
_STARTTLS = {"implicit": False, "starttls": True, "if_offered": None, "none": False}
_OUR_LOG_IN_IS_AT_FAULT = (530, 534, 535, 538)
_UNFOLDED = SMTP.clone(max_line_length=998)
"""To fold a header with a long URL in it, Python would encode it, and no reader could use it."""


class NotSent(Exception):
    """Its text is our own, and fit for a log. The server's `words` may quote an address."""

    def __init__(self, cause: str, words: str = "", *, for_good: bool = False) -> None:
        super().__init__(cause)
        self.words, self.for_good = words, for_good


class Smtp:
    def __init__(self, settings: MailSettings, seconds: float = SECONDS_TO_SEND) -> None:
        self._settings, self._seconds = settings, seconds

    async def send(self, to: str, letter: Letter, occasion: str) -> None:
        """Raises `NotSent`. A mail that is sent again for one `occasion` keeps its Message-ID."""
        message = self._message(to, letter, occasion).as_bytes(policy=_UNFOLDED)
        try:
            await self._hand_over(to, message)
        except (OSError, ValueError, aiosmtplib.SMTPException) as error:
            raise self._explained(error) from None

    async def _hand_over(self, to: str, message: bytes) -> None:
        server = self._settings.server
        client = aiosmtplib.SMTP(
            hostname=server.host,
            username=server.username,
            password=server.password,
            local_hostname=self._own_name,
            timeout=None,
            use_tls=server.tls == "implicit",
            start_tls=_STARTTLS[server.tls],
            tls_context=self._tls,
        )
        try:
            async with asyncio.timeout(self._seconds):
                found = await look_up(server.host, server.port)
                connected = await aiohappyeyeballs.start_connection(
                    found, happy_eyeballs_delay=0.25
                )
                await client.connect(sock=connected)
                await client.sendmail(self._settings.sender.addr_spec, [to], message)
            with suppress(OSError, aiosmtplib.SMTPException):  # It has taken the mail.
                await client.quit(timeout=_SECONDS_TO_SAY_GOODBYE)
        finally:
            client.close()

    def _message(self, to: str, letter: Letter, occasion: str) -> EmailMessage:
        sender, message = self._settings.sender, EmailMessage(SMTP)
        name = blake2b(occasion.encode(), digest_size=16).hexdigest()
        message["From"], message["To"], message["Subject"] = sender, to, letter.subject
        message["Date"] = format_datetime(clock.as_datetime(clock.now()))
        message["Message-ID"] = f"<{name}@{sender.domain}>"
        message["Auto-Submitted"] = "auto-generated"
        if letter.one_click:
            message["List-Unsubscribe"] = f"<{letter.one_click}>"
            message["List-Unsubscribe-Post"] = "List-Unsubscribe=One-Click"
        message.set_content(
            letter.text, cte="7bit" if letter.text.isascii() else "quoted-printable"
        )
        return message

    @cached_property
    def _tls(self) -> ssl.SSLContext:
        return ssl.create_default_context()

    @cached_property
    def _own_name(self) -> str:
        """For the greeting. Left to itself, the library would look up this machine's."""
        host = urlsplit(self._settings.public_url).hostname or ""
        if ":" in host:
            return f"[IPv6:{host}]"
        return f"[{host}]" if host.replace(".", "").isdigit() else host

    def _explained(self, error: BaseException) -> NotSent:
        """Only the refusal of this one mail is for good. The operator can mend anything else."""
        match error:
            case aiosmtplib.SMTPRecipientsRefused():
                return self._explained(error.recipients[0])
            case aiosmtplib.SMTPResponseException(code=code, message=words):
                if isinstance(error, aiosmtplib.SMTPAuthenticationError):
                    return NotSent(f"it refused the user or the password ({code})", words)
                if isinstance(error, aiosmtplib.SMTPSenderRefused):
                    return NotSent(f"it refused the sender ({code})", words)
                is_ours = isinstance(
                    error, aiosmtplib.SMTPRecipientRefused | aiosmtplib.SMTPDataError
                )
                for_good = is_ours and code >= 500 and code not in _OUR_LOG_IN_IS_AT_FAULT
                return NotSent(f"it answered {code}", words, for_good=for_good)
            case TimeoutError():
                return NotSent(f"it did not take the mail within {self._seconds:g} s")
            case ssl.SSLCertVerificationError():
                return NotSent(
                    "its certificate is not trusted, has expired, or is for another host"
                )
            case ssl.SSLError():
                return NotSent("TLS failed; smtps:// is usually for port 465, and smtp:// for 587")
            case socket.gaierror():
                return NotSent("its host name could not be looked up")
            case aiosmtplib.SMTPConnectError(__cause__=cause) if cause:
                return self._explained(cause)
            case OSError(errno=number) if number:
                return NotSent(f"the connection failed: {os.strerror(number)}")
            case OSError():
                return NotSent("it closed the connection")
        return NotSent("it lacks STARTTLS, or a way to log in, or does not speak SMTP", str(error))
