"""Whose address a connection has, and the limits that go by address.

An address is an IPv4 address or an IPv6 /64. None stands for one that is exempt.
"""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from websockets.datastructures import Headers

from protocol.errors import Refused, refusal
from server.clock import Clock
from server.gateway.http import header
from server.gateway.settings import Settings
from server.monitoring import log
from server.rate_limit import BucketsByAddress

IP = IPv4Address | IPv6Address

_ADDED_BY_PROXIES = ("X-Forwarded-For", "Forwarded", "X-Real-IP")
# As some proxies write a client: 203.0.113.1:50001, [2001:db8::1] or [2001:db8::1]:50001.
_WITH_PORT = re.compile(r"([\d.]+):\d+|\[(.+)\](?::\d+)?")


class AddressReader:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._warnings: set[str] = set()

    def of_socket(self, peer: str) -> str | None:
        """The address before any header is read. A proxy carries many clients, so it is exempt."""
        ip = _parse(peer)
        return None if ip.is_loopback or self._trusts(ip) else _address(ip)

    def of_request(self, peer: str, headers: Headers) -> str | None:
        ip = _parse(peer)
        if _is_forwarded(headers):
            return _address(self._behind(ip, headers) or ip)
        return None if ip.is_loopback else _address(ip)

    def may_see_metrics(self, peer: str, headers: Headers) -> bool:
        ip, networks = _parse(peer), self._settings.metrics_from
        if not _is_forwarded(headers):
            return ip.is_loopback or any(ip in network for network in networks)
        client = self._behind(ip, headers)
        return client is not None and any(client in network for network in networks)

    def _behind(self, proxy: IP, headers: Headers) -> IP | None:
        """The client of a proxy. None if we cannot tell."""
        if not self._trusts(proxy):
            if proxy.is_loopback:
                self._warn("all the proxy's clients share its limits: see --trusted-proxy")
            return None
        # Each proxy adds its client on the right. Whatever a stranger put on the left is ignored.
        ip, hops = proxy, header(headers, "X-Forwarded-For").split(",")
        while hops and self._trusts(ip):
            try:
                ip = _parse(hops.pop())
            except ValueError:
                self._warn("X-Forwarded-For is unreadable, so clients share their proxy's limits")
                return None
        return ip

    def _trusts(self, ip: IP) -> bool:
        return any(ip in network for network in self._settings.trusted_proxies)

    def _warn(self, text: str) -> None:
        if text not in self._warnings:
            self._warnings.add(text)
            log.warning(text)


class SocketCount:
    """Counts each address's sockets, up to a limit."""

    def __init__(self, most_per_address: int) -> None:
        self.by_address = Counter[str | None]()
        self.total = 0
        self._most = most_per_address

    def has_room(self, address: str | None) -> bool:
        return address is None or self.by_address[address] < self._most

    @contextmanager
    def counting(self, address: str | None) -> Iterator[None]:
        self.by_address[address] += 1
        self.total += 1
        try:
            yield
        finally:
            self.total -= 1
            self.by_address[address] -= 1
            if not self.by_address[address]:
                del self.by_address[address]


class Guesses:
    """The wrong codes, tokens, keys and passwords that each address may still try."""

    def __init__(self, per_minute: int, clock: Clock) -> None:
        self._left = BucketsByAddress(per_minute / 60, per_minute, clock)

    def are_used_up(self, address: str | None) -> bool:
        return self._left.wait(address) > 0

    @contextmanager
    def trying(self, address: str | None, with_proof: bool = False) -> Iterator[None]:
        """Wrap a request that may be a guess. Count it if wrong, and refuse it if none are left.

        A request `with_proof` succeeds only with a token or a key, which nobody can guess. It is
        tried even then, so that a neighbour's guessing locks nobody out of their seat.
        """
        wait, text = self._left.wait(address), "too many wrong guesses: wait a little"
        if wait and not with_proof:
            raise refusal("rate_limited", text, wait)
        try:
            yield
        except Refused as refused:
            if wait:
                raise refusal("rate_limited", text, wait) from None
            if refused.code in ("no_such_table", "bad_token", "bad_password"):
                self._left.spend(address)
            raise


def _is_forwarded(headers: Headers) -> bool:
    return any(name in headers for name in _ADDED_BY_PROXIES)


def _parse(text: str) -> IP:
    if found := _WITH_PORT.fullmatch(text := text.strip()):
        text = found[1] or found[2]
    ip = ip_address(text.partition("%")[0])
    return (ip.ipv4_mapped or ip) if isinstance(ip, IPv6Address) else ip


def _address(ip: IP) -> str:
    # One household or rented server commonly has a whole /64.
    return str(ip if ip.version == 4 else ip_network((ip, 64), strict=False))
