"""A container's health check: `python -m app.probe`. It imports little, since it runs often."""

import sys
from contextlib import closing
from http.client import HTTPConnection, HTTPException

from app import environment


def main() -> str | None:
    """Why the server on this machine is not well, if it is not."""
    port = found.value if (found := environment.find("port")) else "8000"
    try:
        with closing(HTTPConnection("localhost", int(port), timeout=4)) as connection:
            connection.request("GET", "/healthz")
            status = connection.getresponse().status
    except (HTTPException, OSError, ValueError) as error:
        return f"no answer on port {port}: {error}"
    return None if status == 200 else f"/healthz answered {status}"


if __name__ == "__main__":
    sys.exit(main())
