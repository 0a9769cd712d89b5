"""From a URL as psql takes it to those that asyncpg takes, one for each host."""

import os
import ssl
from typing import NamedTuple
from urllib.parse import parse_qsl, urlencode, urlsplit

from server.store.base import CannotOpen

# asyncpg would send these to the server as settings. None of them protects anything.
_IGNORED = {
    "client_encoding",
    "fallback_application_name",
    "gssdelegation",
    "keepalives",
    "keepalives_count",
    "keepalives_idle",
    "keepalives_interval",
    "load_balance_hosts",
    "sslcompression",
    "tcp_user_timeout",
}

# What asyncpg cannot do: each parameter's environment variable, and the values that demand nothing.
_UNSUPPORTED = {
    "channel_binding": ("PGCHANNELBINDING", ("disable", "prefer")),
    "gssencmode": ("PGGSSENCMODE", ("disable", "prefer")),
    "hostaddr": ("PGHOSTADDR", ()),
    "require_auth": ("PGREQUIREAUTH", ()),
    "requirepeer": ("PGREQUIREPEER", ()),
    "requiressl": ("PGREQUIRESSL", ("0",)),
    "sslcertmode": ("PGSSLCERTMODE", ("allow",)),
    "sslcrldir": ("PGSSLCRLDIR", ()),
    "sslsni": ("PGSSLSNI", ("1",)),
}


class PostgresUrl(NamedTuple):
    for_each_host: list[str]
    connect_timeout: int | None


def parse_url(text: str) -> PostgresUrl:
    """Raises CannotOpen, which never quotes the URL: it may hold a password."""
    try:
        # urlsplit takes a list of hosts that has an IPv6 address for one bad address.
        scheme, _, rest = text.partition("://")
        rest, _, query_text = rest.partition("?")
        authority, slash, database = rest.partition("/")
        user, at, hosts = authority.rpartition("@")
        query = dict(parse_qsl(query_text, strict_parsing=True))
        timeout = int(query.pop("connect_timeout", os.environ.get("PGCONNECT_TIMEOUT") or 0))
        query = _for_asyncpg(query)
        urls = [
            f"{scheme}://{user.replace('@', '%40')}{at}{host}{slash}{database}?{urlencode(its)}"
            for host, its in _each_host(hosts, query)
        ]
        for url in urls:
            _ = urlsplit(url).port  # reading it checks it
    except ValueError:
        raise CannotOpen("that is not a valid PostgreSQL URL") from None
    return PostgresUrl(urls, timeout if timeout > 0 else None)


def _for_asyncpg(query: dict[str, str]) -> dict[str, str]:
    for name, (variable, harmless) in _UNSUPPORTED.items():
        if (value := query.get(name, os.environ.get(variable))) and value not in harmless:
            raise CannotOpen(
                f"ladri's PostgreSQL driver cannot honour {name}={value}, and will not ignore it: "
                "remove it, and use sslmode=verify-full to be sure of the server"
            )
    kept = {name: query[name] for name in query if name not in _IGNORED | _UNSUPPORTED.keys()}
    if kept.get("ssl") == "true":
        del kept["ssl"]
        kept.setdefault("sslmode", "require")
    if kept.get("sslrootcert", os.environ.get("PGSSLROOTCERT")) == "system":
        if kept.setdefault("sslmode", "verify-full") != "verify-full":
            raise CannotOpen("sslrootcert=system proves nothing without sslmode=verify-full")
        paths = ssl.get_default_verify_paths()
        kept["sslrootcert"] = paths.cafile or paths.openssl_cafile
    for name in ("sslrootcert", "sslcert", "sslkey", "sslcrl"):
        if name in kept and not os.access(kept[name], os.R_OK):
            raise CannotOpen(f"cannot read {kept[name]}, the PostgreSQL URL's {name}")
    return {"application_name": "ladri"} | kept


def _each_host(hosts: str, query: dict[str, str]) -> list[tuple[str, dict[str, str]]]:
    """The hosts stand before the path, or else in the query or the environment."""
    listed = hosts or query.get("host") or os.environ.get("PGHOST", "")
    if "," not in listed:
        return [(hosts, query)]
    # A standby would answer, and then refuse every move.
    query = {"target_session_attrs": os.environ.get("PGTARGETSESSIONATTRS", "read-write")} | query
    names = listed.split(",")
    if hosts:
        return [(name, query) for name in names]
    ports = (query.get("port") or os.environ.get("PGPORT") or "5432").split(",")
    pairs = zip(names, ports * len(names) if len(ports) == 1 else ports, strict=True)
    return [("", query | {"host": name, "port": port}) for name, port in pairs]
