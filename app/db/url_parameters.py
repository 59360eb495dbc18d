"""The parameters of a Postgres connection, from its URL, its service file and `PG*` variables.

asyncpg reads only some of them, and skips the rest in silence. So they are all gathered here, and
a protection that asyncpg cannot give is either replaced by a stronger one or refused.
"""

import configparser
import os
import re
import ssl
from pathlib import Path

import certifi

from boardroom.errors import CannotRun

_IGNORED = """
    client_encoding fallback_application_name keepalives keepalives_count keepalives_idle
    keepalives_interval load_balance_hosts max_protocol_version oauth_client_id oauth_client_secret
    oauth_issuer oauth_scope replication scram_client_key scram_server_key sslcompression
    sslkeylogfile
    charset connection_limit encoding pgbouncer pool pool_max_conns pool_min_conns pool_mode
    pool_timeout prepareThreshold prepared_statement_cache_size reconnect serverVersion
    socket_timeout statement_cache_size supa uselibpqcompat workaround
"""
IGNORED = _IGNORED.split()
"""libpq's and other tools' parameters that neither choose a database nor protect a connection."""

_CHECK_THE_SERVER = "check the server with sslmode=verify-full instead"
UNSUPPORTED = {
    "require_auth": ((), _CHECK_THE_SERVER),
    "requirepeer": ((), "keep the socket in a folder that only Postgres can write to instead"),
    "gssencmode": (("disable", "prefer"), _CHECK_THE_SERVER),
    "gssdelegation": (("0",), "remove it"),
    "sslcrldir": ((), "join the lists into one file, and give that as sslcrl"),
    "sslcertmode": (("allow",), "remove it"),
    "sslsni": (("1",), "remove it"),
    "min_protocol_version": (("3.0",), "remove it"),
}
"""What asyncpg cannot be told: the values that describe what it does anyway, and advice."""

_WITH_A_VARIABLE = """
    channel_binding gsslib host hostaddr krbsrvname options passfile password port requiressl
    service ssl_max_protocol_version ssl_min_protocol_version sslcert sslcrl sslkey sslmode
    sslnegotiation sslrootcert target_session_attrs user
"""
_VARIABLES = {
    **{
        key: "PG" + key.replace("_", "").upper()
        for key in (*_WITH_A_VARIABLE.split(), *UNSUPPORTED)
    },
    "dbname": "PGDATABASE",
    "connect_timeout": "PGCONNECT_TIMEOUT",
}

_MODES = ("disable", "allow", "prefer", "require", "verify-ca", "verify-full")
"""From the weakest to the strongest."""
_OTHER_WORDS = {
    **dict.fromkeys(("true", "1", "on", "yes", "no-verify"), "require"),
    **dict.fromkeys(("false", "0", "off", "no"), "disable"),
}
_LEAST_MODE = {
    "ssl_min_protocol_version": "require",
    "sslrootcert": "verify-ca",
    "sslcrl": "verify-ca",
}
"""Under a weaker mode, asyncpg would ignore these."""
_VALUES = {
    "channel_binding": ("disable|prefer|require", "disable, prefer or require"),
    "connect_timeout": (r"-?\d{1,6}(\.\d+)?", "a number of seconds"),
    "ssl_min_protocol_version": (r"TLSv1(\.[123])?", "a version such as TLSv1.3"),
    "ssl_max_protocol_version": (r"TLSv1(\.[123])?", "a version such as TLSv1.3"),
}


def resolve(given: dict[str, str]) -> dict[str, str]:
    """The parameters as asyncpg takes them. Postgres itself refuses one that no one knows."""
    found = _gather(given)
    _choose_tls(found)
    if address := found.pop("hostaddr", None):
        if "host" in found and found.get("sslmode") == "verify-full":
            raise CannotRun(
                "the database URL's `hostaddr=`, or PGHOSTADDR, cannot be used while the host's"
                " name is checked; remove it"
            )
        found["host"] = address
    dropped = (*IGNORED, *UNSUPPORTED, "channel_binding", "service")
    return {key: value for key, value in found.items() if key not in dropped}


def warnings(given: dict[str, str]) -> tuple[str, ...]:
    ignored = (key for key in given if key in IGNORED)
    return tuple(f"the database URL's `{key}=` is not supported and is ignored" for key in ignored)


def _gather(given: dict[str, str]) -> dict[str, str]:
    """As in libpq, the URL wins over the service file, and that over the variables."""
    variables = {key: os.environ[name] for key, name in _VARIABLES.items() if os.environ.get(name)}
    service = _service(given.get("service") or variables.get("service"))
    found, origins = dict[str, str](), dict[str, str]()
    for source, origin in (
        (variables, "{variable}"),
        (service, "the service file's `{key}=`"),
        (given, "the database URL's `{key}=`"),
    ):
        for key, value in _in_libpqs_words(source).items():
            name = origin.format(key=key, variable=_VARIABLES.get(key))
            if value:
                found[key], origins[key] = value, name
            elif key in found and key in ("host", "hostaddr", "port", "user", "dbname", "service"):
                raise CannotRun(f"{name} is empty, but {origins[key]} is set; remove one")
    for key, value in found.items():
        _check(key, value, origins[key])
    return found


def _service(name: str | None) -> dict[str, str]:
    if not name:
        return {}
    files = [Path(os.environ.get("PGSERVICEFILE") or "~/.pg_service.conf")]
    if folder := os.environ.get("PGSYSCONFDIR"):
        files.append(Path(folder, "pg_service.conf"))
    for file in files:
        services = configparser.ConfigParser(interpolation=None, default_section="")
        try:
            services.read(file.expanduser(), encoding="utf-8")
        except (configparser.Error, UnicodeError):
            raise CannotRun(f"the service file {file} is not understood") from None
        if name in services:
            return dict(services[name])
    raise CannotRun(f"the database's service `{name}` is not in {' or '.join(map(str, files))}")


def _in_libpqs_words(source: dict[str, str]) -> dict[str, str]:
    """Other tools have their own names for the database, the schema and the mode of TLS."""
    kept = dict(source)
    if (name := kept.pop("database", "")) and kept.setdefault("dbname", name) != name:
        raise CannotRun("the database URL names two databases; remove its `database=`")
    if schema := kept.pop("schema", ""):  # Prisma's is one name, spelt exactly.
        kept.setdefault("search_path", '"' + schema.replace('"', '""') + '"')
    if path := kept.pop("currentSchema", ""):
        kept.setdefault("search_path", path)
    oldest = "require" if kept.pop("requiressl", "").startswith("1") else ""
    words = (kept.pop("sslmode", ""), kept.pop("ssl", ""), oldest)
    modes = [_OTHER_WORDS.get(w, w) for word in words if (w := word.lower().replace("_", "-"))]
    if not set(modes) <= set(_MODES):
        raise CannotRun(
            f"the database URL's `sslmode=`, or PGSSLMODE, must be one of {', '.join(_MODES)}"
        )
    return kept | ({"sslmode": max(modes, key=_MODES.index)} if modes else {})


def _check(key: str, value: str, origin: str) -> None:
    """No error quotes the value, which may be part of a password that was not escaped."""
    if key in UNSUPPORTED and value not in UNSUPPORTED[key][0]:
        raise CannotRun(f"{origin} asks for what the driver cannot do; {UNSUPPORTED[key][1]}")
    if key in _VALUES and not re.fullmatch(_VALUES[key][0], value):
        raise CannotRun(f"{origin} must be {_VALUES[key][1]}")


def _choose_tls(found: dict[str, str]) -> None:
    """Raise `sslmode` until every other parameter has its effect."""
    if found.get("sslrootcert") == "system":
        if (file := ssl.get_default_verify_paths().cafile) is None:
            raise CannotRun("sslrootcert=system found no certificates; name them in SSL_CERT_FILE")
        found |= {"sslmode": "verify-full", "sslrootcert": file}
    if found.get("channel_binding") == "require":
        # asyncpg cannot bind a channel. Checking the certificate and its name also keeps out a
        # server in the middle.
        hosts = (found.get("hostaddr") or found.get("host", "")).split(",")
        if any(host[:1] in ("", "/") for host in hosts):
            raise CannotRun("channel_binding=require needs TLS, which a Unix socket does not have")
        found["sslmode"] = "verify-full"
        found.setdefault("sslrootcert", _trusted_certificates())
    if found.get("sslmode") == "disable":
        return
    for key, least in _LEAST_MODE.items():
        if key in found:
            found["sslmode"] = max(found.get("sslmode", least), least, key=_MODES.index)
    for key in ("sslrootcert", "sslcrl", "sslcert", "sslkey"):
        if key in found and not os.access(found[key], os.R_OK):
            raise CannotRun(f"the file of the database's `{key}` is missing or cannot be read")


def _trusted_certificates() -> str:
    """libpq's own file if there is one, or else the public authorities."""
    own = os.path.expanduser("~/.postgresql/root.crt")  # noqa: PTH111 (a user may have no home)
    return own if Path(own).exists() else ssl.get_default_verify_paths().cafile or certifi.where()
