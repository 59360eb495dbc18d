"""Everything that the client raises."""

from boardroom.wire.problems import Problem
from boardroom.wire.text import printable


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
