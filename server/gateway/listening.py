"""The listening sockets, the limit on open files, and TLS."""

import errno
import os
import socket
import ssl
import sys
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Literal

_NO_SUCH_ADDRESS = (errno.EAFNOSUPPORT, errno.EADDRNOTAVAIL, errno.EPROTONOSUPPORT)
_LOOPBACK = {"0.0.0.0": "127.0.0.1", "::": "::1"}
_BACKLOG = 4096  # After a restart, every client reconnects at once.
_RECEIVE_BUFFER = 16 * 1024  # Small, or one pass over many flooded sockets would read megabytes.
_OTHER_FILES = 40  # Files that the store, the event loop and Python itself may have open.


class CannotStart(Exception):
    """The server cannot start. The message says why, in words for whoever started it."""

    def __init__(self, reason: Literal["port_taken", "db_in_use", "other"], message: str) -> None:
        super().__init__(message)
        self.reason = reason


def bind(host: str | None, port: int) -> list[socket.socket]:
    """Listen on each address that `host` names. They share one port, even if `port` is 0."""
    name = None if host in (None, "", "::") else host
    try:
        found = socket.getaddrinfo(name, port, type=socket.SOCK_STREAM, flags=socket.AI_PASSIVE)
    except (OSError, UnicodeError):
        raise CannotStart("other", f"cannot listen on {host}: no such host") from None
    addresses = sorted({(family, str(address[0])) for family, _, _, _, address in found})
    tries = 1 if port else 10  # A port picked for IPv4 may be taken for IPv6: then pick again.
    while True:
        try:
            return _bind_all(addresses, port)
        except OSError as problem:
            tries -= 1
            if problem.errno != errno.EADDRINUSE:
                cause = os.strerror(problem.errno or 0)
                where = f"{host or 'every address'}, port {port}"
                raise CannotStart("other", f"cannot listen on {where}: {cause}") from None
            if not tries:
                message = f"port {port} is in use: choose another with --port"
                raise CannotStart("port_taken", message) from None


def _bind_all(addresses: Sequence[tuple[int, str]], port: int) -> list[socket.socket]:
    sockets: list[socket.socket] = []
    with ExitStack() as on_failure:
        for index, (family, address) in enumerate(addresses, 1):
            try:
                if port and address in _LOOPBACK:
                    _check_free(family, _LOOPBACK[address], port)
                bound = socket.create_server((address, port), family=family, backlog=_BACKLOG)
            except OSError as problem:
                if problem.errno in _NO_SUCH_ADDRESS and (sockets or index < len(addresses)):
                    continue
                raise
            sockets.append(on_failure.enter_context(bound))
            bound.setblocking(False)
            bound.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, _RECEIVE_BUFFER)
            port = bound.getsockname()[1]
        on_failure.pop_all()
    return sockets


def _check_free(family: int, address: str, port: int) -> None:
    """Raise if another server has this port on loopback.

    Windows and macOS would still let us listen on all addresses, but local clients would reach it.
    """
    try:
        socket.create_server((address, port), family=family).close()
    except OSError as problem:
        if problem.errno == errno.EADDRINUSE:
            raise


def room_for_sockets(wanted: int) -> int:
    """Raise the limit on open files as far as needed or allowed. Returns the sockets that fit."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        needed = wanted + _OTHER_FILES
        if 0 <= soft < needed:
            with suppress(ValueError, OSError):
                allowed = needed if hard == resource.RLIM_INFINITY else min(needed, hard)
                resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))
            return resource.getrlimit(resource.RLIMIT_NOFILE)[0] - _OTHER_FILES
    return wanted


def tls_context(cert: Path | None, key: Path | None) -> ssl.SSLContext | None:
    if cert is None:
        if key:
            raise CannotStart("other", "--key needs --cert")
        return None
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    try:
        context.load_cert_chain(cert, key, password="")
    except OSError as problem:
        cause = problem.strerror
        if isinstance(problem, ssl.SSLError):
            cause = "they must be a PEM certificate and its own unencrypted key"
        names = f"{cert} and {key}" if key else f"{cert} with no --key"
        raise CannotStart("other", f"cannot use {names}: {cause}") from None
    return context
