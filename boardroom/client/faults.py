"""Telling what went wrong from an HTTP answer, or from the lack of one."""

import json
import math
import os
import socket
import ssl
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from boardroom.client.errors import BadAnswer, ClientError, Disconnected, Refused, is_transient
from boardroom.client.reading import read
from boardroom.wire.problems import Problem


def refusal(server: str, status: int, headers: dict[str, str], body: bytes) -> ClientError:
    """The error for an answer that is not the one hoped for. Header names are in lower case."""
    wait = _seconds(headers.get("retry-after", ""))
    with suppress(ValueError, RecursionError):
        problem = read(Problem, json.loads(body))
        if problem.code == "not_found":  # The client makes no route up, so the prefix is at fault.
            problem = replace(problem, detail=f"the API is not at {server}; is the URL right?")
        return Refused(problem, wait)
    if 300 <= status < 400 and "location" in headers:
        # Following it would hand the token to whoever is named.
        target = headers["location"].partition("/v1/")[0][:200]
        return BadAnswer(f"{server} redirects to {target}; use that URL if you trust it", status)
    advice = "a proxy's error page" if is_transient(status) else "is the URL right?"
    detail = f"{server} answered HTTP {status}, but not as a Boardroom server does ({advice})"
    return BadAnswer(detail, status, wait)


def silence(server: str, error: BaseException) -> Disconnected:
    """The error for a connection that could not be made, or that broke."""
    cause = error
    while (deeper := cause.__cause__ or cause.__context__) and not _is_telling(cause):
        cause = deeper
    if isinstance(cause, BaseExceptionGroup):  # one for each of the host's addresses
        cause = cause.exceptions[0]
    if isinstance(cause, ssl.SSLCertVerificationError):
        detail = f"the certificate of {server} is not trusted: {cause.verify_message}"
        return Disconnected(detail, transient=False)
    return Disconnected(f"no answer from {server}: {_in_words(cause) or _in_words(error)}")


def _is_telling(error: BaseException) -> bool:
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
