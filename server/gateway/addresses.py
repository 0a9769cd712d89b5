"""Whose address a connection has, and the limits that go by address.

An address is an IPv4 address or an IPv6 /64. None stands for one that is exempt.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from websockets.datastructures import Headers

from server.gateway.settings import Settings
from server.monitoring import log


class AddressReader:
    def __init__(self, settings: Settings) -> None:
        self._proxies = settings.trusted_proxies
        self._warned = False

    def of_socket(self, peer: str) -> str | None:
        """Before any header has been read. A proxy speaks for many, so it is exempt until then."""
        ip = _parse(peer)
        return None if ip.is_loopback or self._trusts(ip) else _address(ip)

    def of_request(self, peer: str, headers: Headers) -> str | None:
        ip = _parse(peer)
        if not any(name in headers for name in ("X-Forwarded-For", "Forwarded", "X-Real-IP")):
            return None if ip.is_loopback else _address(ip)
        if ip.is_loopback and not self._trusts(ip) and not self._warned:
            self._warned = True
            log.warning("all clients of the proxy share one address's limits: see --trusted-proxy")
        # Each proxy adds its client on the right. Whatever a stranger put on the left is ignored.
        hops = ",".join(headers.get_all("X-Forwarded-For")).split(",")
        while hops and self._trusts(ip):
            try:
                ip = _parse(hops.pop())
            except ValueError:
                break
        return _address(ip)

    def _trusts(self, ip: IPv4Address | IPv6Address) -> bool:
        return any(ip in network for network in self._proxies)


class SocketCount:
    """How many sockets each address has at some stage."""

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


def _parse(text: str) -> IPv4Address | IPv6Address:
    ip = ip_address(text.strip().partition("%")[0])
    return (ip.ipv4_mapped or ip) if isinstance(ip, IPv6Address) else ip


def _address(ip: IPv4Address | IPv6Address) -> str:
    # One household or rented server commonly has a whole /64.
    return str(ip if ip.version == 4 else ip_network((ip, 64), strict=False))
