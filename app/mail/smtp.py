"""Handing one mail to the operator's mail server."""

import asyncio
import os
import re
import socket
import ssl
from contextlib import suppress
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import format_datetime
from functools import cached_property
from hashlib import blake2b
from typing import Literal
from urllib.parse import urlsplit

import aiohappyeyeballs
import aiosmtplib

from app.mail.letters import Letter
from app.mail.settings import MailSettings
from app.runtime import clock
from app.runtime.lookups import look_up

Lasts = Literal["for_now", "by_policy", "for_good"]

SECONDS_TO_SEND = 60

_SECONDS_TO_SAY_GOODBYE = 1
_STARTTLS = {"implicit": False, "starttls": True, "if_offered": None, "none": False}
_OUR_LOG_IN_IS_AT_FAULT = (530, 534, 535, 538)
_POLICY = re.compile(r"5\.7\.[0-9]{1,3}|5\.4\.5")
"""RFC 3463's codes for a rule or a quota. A server gives them for faults in the operator's account
with it, such as a sender that it will not relay for, as well as for one mail."""
_UNFOLDED = SMTP.clone(max_line_length=998)
"""To fold a header with a long URL in it, Python would encode it, and no reader could use it."""


class NotSent(Exception):
    """Its text is our own, and fit for a log. The server's `words` may quote an address."""

    def __init__(self, cause: str, words: str = "", lasts: Lasts = "for_now") -> None:
        super().__init__(cause)
        self.words, self.lasts = words, lasts
        self.may_have_gone = False
        """The server fell silent or hung up with the mail on its way, and so may deliver it."""


class Smtp:
    def __init__(self, settings: MailSettings, seconds: float = SECONDS_TO_SEND) -> None:
        self._settings, self._seconds = settings, seconds

    async def send(self, to: str, letter: Letter, occasion: str) -> None:
        """Raises `NotSent`. A mail that is sent again for one `occasion` keeps its Message-ID."""
        message = self._message(to, letter, occasion).as_bytes(policy=_UNFOLDED)
        server, is_on_its_way = self._settings.server, False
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
                await client.connect(sock=await _socket_to(server.host, server.port))
                is_on_its_way = True
                await client.sendmail(self._settings.sender.addr_spec, [to], message)
            with suppress(OSError, aiosmtplib.SMTPException):  # It has taken the mail.
                await client.quit(timeout=_SECONDS_TO_SAY_GOODBYE)
        except (OSError, ValueError, aiosmtplib.SMTPException) as error:
            failure = self._explained(error)
            failure.may_have_gone = is_on_its_way and isinstance(error, OSError)
            raise failure from None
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
        match error:
            case aiosmtplib.SMTPRecipientsRefused():
                return self._explained(error.recipients[0])
            case aiosmtplib.SMTPAuthenticationError(code=code, message=words):
                return NotSent(f"it refused the user or the password ({code})", words)
            case aiosmtplib.SMTPSenderRefused(code=code, message=words):
                return NotSent(f"it refused the sender ({code})", words)
            case aiosmtplib.SMTPRecipientRefused() | aiosmtplib.SMTPDataError():
                return _refusal_of_one_mail(error.code, error.message)
            case aiosmtplib.SMTPResponseException(code=code, message=words):
                return NotSent(f"it answered {code}", words)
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


def _refusal_of_one_mail(code: int, words: str) -> NotSent:
    if code < 500 or code in _OUR_LOG_IN_IS_AT_FAULT:
        return NotSent(f"it answered {code}", words)
    if policy := _POLICY.match(words):
        return NotSent(f"it answered {code} {policy[0]}", words, "by_policy")
    return NotSent(f"it answered {code}", words, "for_good")


async def _socket_to(host: str, port: int) -> socket.socket:
    found = await look_up(host, port)
    return await aiohappyeyeballs.start_connection(found, happy_eyeballs_delay=0.25)
