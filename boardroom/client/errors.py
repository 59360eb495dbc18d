"""Everything that the client raises, and telling which it is from an answer or the lack of one."""

import json
import math
import os
import socket
import ssl
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from boardroom.client.parsing import read
from boardroom.safe_text import printable
from boardroom.wire.problems import Problem


class ClientError(Exception):
    """The base of the client's errors. `code` is stable, and the text is for people."""

    def __init__(
        self, code: str, detail: str, *, transient: bool = False, retry_after: float | None = None
    ) -> None:
        super().__init__(printable(detail))
        self.code = code
        self.transient = transient
        """The same request may succeed later."""
        self.retry_after = retry_after
        """Seconds that the server, or a proxy, asks the caller to wait."""
        self.after_retry = False
        """The request was sent more than once, so an earlier attempt may have been carried out."""


class Refused(ClientError):
    """The server answered with a problem document, whose `code` this carries."""

    def __init__(self, problem: Problem, retry_after: float | None = None) -> None:
        super().__init__(
            problem.code,
            problem.detail,
            transient=is_transient(problem.status),
            retry_after=problem.retry_after if retry_after is None else retry_after,
        )
        self.status = problem.status
        self.field = problem.field
        """The path to the value at fault, such as `move.tile`."""


class Disconnected(ClientError):
    """No answer came. A request that was under way may or may not have been carried out."""

    def __init__(self, detail: str, *, transient: bool = True) -> None:
        super().__init__("disconnected", detail, transient=transient)


class BadAnswer(ClientError):
    """What came is not the API's JSON: a proxy's error page, say, or another site altogether."""

    def __init__(self, detail: str, status: int, retry_after: float | None = None) -> None:
        transient = is_transient(status)
        super().__init__("bad_answer", detail, transient=transient, retry_after=retry_after)
        self.status = status


def is_transient(status: int) -> bool:
    return status in (408, 429) or status >= 500


def answer_error(server: str, status: int, headers: dict[str, str], body: bytes) -> ClientError:
    """The error for an answer that is not the one hoped for. Header names are in lower case."""
    wait = _seconds(headers.get("retry-after", ""))
    with suppress(ValueError, RecursionError):
        problem = read(Problem, json.loads(body))
        if problem.code == "not_found":  # The usual cause is a wrong path prefix in the URL.
            problem = replace(problem, detail=f"{server} says: {problem.detail}; is the URL right?")
        return Refused(problem, wait)
    if 300 <= status < 400 and "location" in headers:
        # Following it would hand the token to whoever is named.
        target = headers["location"].partition("/v1/")[0][:200]
        return BadAnswer(f"{server} redirects to {target}; use that URL if you trust it", status)
    advice = "a proxy's error page" if is_transient(status) else "is the URL right?"
    detail = f"{server} answered HTTP {status}, but not as a Boardroom server does ({advice})"
    return BadAnswer(detail, status, wait)


def proxy_error(server: str, status: int) -> BadAnswer:
    detail = f"the environment's proxy answered HTTP {status} when asked to connect to {server}"
    return BadAnswer(detail, status)


def connection_error(server: str, error: BaseException) -> Disconnected:
    """The error for a connection that could not be made, or that broke."""
    cause = error
    while (deeper := cause.__cause__ or cause.__context__) and not _names_the_cause(cause):
        cause = deeper
    if isinstance(cause, BaseExceptionGroup):  # one for each of the host's addresses
        cause = cause.exceptions[0]
    if isinstance(cause, ssl.SSLCertVerificationError):
        detail = f"the certificate of {server} is not trusted: {cause.verify_message}"
        return Disconnected(detail, transient=False)
    return Disconnected(f"no answer from {server}: {_in_words(cause) or _in_words(error)}")


def _names_the_cause(error: BaseException) -> bool:
    if isinstance(error, ssl.SSLWantReadError):
        return False
    return isinstance(error, TimeoutError) or bool(getattr(error, "errno", None))


def _in_words(error: BaseException) -> str:
    if isinstance(error, TimeoutError):
        return "timed out"
    if isinstance(error, ssl.SSLError):
        return f"TLS failed ({error.reason}); if the server has none, start its URL with http://"
    if isinstance(error, socket.gaierror):
        return "the host's name is not known"
    if isinstance(error, OSError) and error.errno:
        return os.strerror(error.errno).lower()
    return str(error) or "the connection broke"


def _seconds(retry_after: str) -> float | None:
    """The header is a number of seconds or a date."""
    with suppress(ValueError):
        return max(0, seconds) if math.isfinite(seconds := float(retry_after)) else None
    with suppress(ValueError, TypeError, OverflowError):
        return max(0, (parsedate_to_datetime(retry_after) - datetime.now(UTC)).total_seconds())
    return None
