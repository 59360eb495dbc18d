"""The parameters of a Postgres URL, as libpq and other tools spell them."""

import re
import ssl

from boardroom.errors import CannotRun

_USED = """
    application_name connect_timeout currentSchema database dbname gsslib host hostaddr krbsrvname
    options passfile password port requiressl schema search_path service ssl
    ssl_max_protocol_version ssl_min_protocol_version sslcert sslcrl sslkey sslmode sslnegotiation
    sslpassword sslrootcert target_session_attrs user
"""
_ONLY_FOR_LIBPQ = """
    channel_binding client_encoding fallback_application_name gssdelegation gssencmode keepalives
    keepalives_count keepalives_idle keepalives_interval load_balance_hosts max_protocol_version
    min_protocol_version oauth_client_id oauth_client_secret oauth_issuer oauth_scope replication
    require_auth requirepeer scram_client_key scram_server_key sslcertmode sslcompression sslcrldir
    sslkeylogfile sslsni
"""
_FOR_OTHER_TOOLS = """
    charset connection_limit encoding pgbouncer pool pool_max_conns pool_min_conns pool_mode
    pool_timeout prepareThreshold prepared_statement_cache_size reconnect serverVersion
    socket_timeout statement_cache_size supa uselibpqcompat workaround
"""
DROPPED = (_ONLY_FOR_LIBPQ + _FOR_OTHER_TOOLS).split()
KNOWN = [*_USED.split(), *DROPPED]

_WITHOUT_TLS = ("disable", "allow", "prefer")
_WITH_TLS = ("require", "verify-ca", "verify-full")
_SSL_WORDS = {
    **dict.fromkeys(("true", "1", "on", "yes", "no-verify"), "require"),
    **dict.fromkeys(("false", "0", "off", "no"), "disable"),
}


def translate(given: dict[str, str], warnings: list[str]) -> dict[str, str]:
    """The parameters as asyncpg takes them. Postgres itself refuses one that no one knows."""
    kept = {key: value for key, value in given.items() if key not in DROPPED}
    if mode := _ssl_mode(kept, bound=given.get("channel_binding") == "require"):
        kept["sslmode"] = mode
    if kept.get("sslrootcert") == "system":
        kept |= {"sslmode": "verify-full", "sslrootcert": _system_certificates()}
    for key in ("schema", "currentSchema"):
        if schema := kept.pop(key, None):
            # Prisma's is one name, spelt exactly. JDBC's is a search path already.
            quoted = '"' + schema.replace('"', '""') + '"'
            kept.setdefault("search_path", quoted if key == "schema" else schema)
    dropped = [key for key in given if key in DROPPED]
    if address := kept.pop("hostaddr", None):
        if "host" in kept and kept.get("sslmode") == "verify-full":
            dropped.append(
                "hostaddr"
            )  # The certificate is checked against the name that is dialled.
        else:
            ports = [_port_in(host) for host in kept.get("host", "").split(",")]
            kept = {"port": ",".join(ports)} | kept | {"host": address}
    for key in dropped:
        kept_of_it = ", but TLS is required" * ((key, given[key]) == ("channel_binding", "require"))
        warnings.append(f"the database URL's `{key}=` is not supported and is ignored{kept_of_it}")
    return kept


def seconds(connect_timeout: str) -> float | None:
    if not re.fullmatch(r"-?\d{1,6}(\.\d+)?", connect_timeout):
        raise CannotRun("the database URL's `connect_timeout=` must be a number of seconds")
    return max(0, float(connect_timeout)) or None


def _ssl_mode(kept: dict[str, str], *, bound: bool) -> str | None:
    """Takes the other spellings out of `kept`."""
    other, oldest = kept.pop("ssl", None), kept.pop("requiressl", None)
    word = (kept.get("sslmode") or other or "require" * (oldest == "1")).lower().replace("_", "-")
    mode = _SSL_WORDS.get(word, word)
    if mode and mode not in _WITHOUT_TLS + _WITH_TLS:
        modes = ", ".join(_WITHOUT_TLS + _WITH_TLS)
        raise CannotRun(f"the database URL's `sslmode=` must be one of {modes}")
    return "require" if bound and mode not in _WITH_TLS else mode


def _port_in(host: str) -> str:
    return port[1] if (port := re.search(r":(\d+)$", host)) else ""


def _system_certificates() -> str:
    if (file := ssl.get_default_verify_paths().cafile) is None:
        raise CannotRun("sslrootcert=system found no certificates; name a file in SSL_CERT_FILE")
    return file
