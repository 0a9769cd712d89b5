"""Whose address a connection has, and the limits that go by address."""

from collections import Counter
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from websockets.datastructures import Headers

from server.gateway.allowance import ByOrigin
from server.gateway.settings import Settings
from server.monitoring import log
from server.tables.clock import Clock


class Doorman:
    """An origin is an IPv4 address or an IPv6 /64. None stands for one that is exempt."""

    def __init__(self, settings: Settings, clock: Clock) -> None:
        self.connections = Counter[str | None]()
        self.handshakes = Counter[str | None]()
        self.guesses = ByOrigin(settings.guesses_per_minute, 60, clock)
        self.new_tables = ByOrigin(settings.tables_per_hour, 3600, clock)
        self._settings = settings
        self._warned = False

    def direct_origin(self, peer: str) -> str | None:
        """Before any header has been read. A proxy speaks for many, so it is exempt until then."""
        address = _parse(peer)
        return None if address.is_loopback or self._trusts(address) else _origin(address)

    def origin(self, peer: str, headers: Headers) -> str | None:
        address = _parse(peer)
        if not any(name in headers for name in ("X-Forwarded-For", "Forwarded", "X-Real-IP")):
            return None if address.is_loopback else _origin(address)
        if address.is_loopback and not self._trusts(address) and not self._warned:
            self._warned = True
            log.warning("all clients of the proxy share one address's limits: see --trusted-proxy")
        # Each proxy adds its client on the right. Whatever a stranger put on the left is ignored.
        hops = ",".join(headers.get_all("X-Forwarded-For")).split(",")
        while hops and self._trusts(address):
            try:
                address = _parse(hops.pop())
            except ValueError:
                break
        return _origin(address)

    def has_room(self, count: Counter[str | None], origin: str | None) -> bool:
        return origin is None or count[origin] < self._settings.max_connections_per_address

    def _trusts(self, address: IPv4Address | IPv6Address) -> bool:
        return any(address in network for network in self._settings.trusted_proxies)


def count_out(count: Counter[str | None], origin: str | None) -> None:
    count[origin] -= 1
    if not count[origin]:
        del count[origin]


def _parse(text: str) -> IPv4Address | IPv6Address:
    address = ip_address(text.strip().partition("%")[0])
    return (address.ipv4_mapped or address) if isinstance(address, IPv6Address) else address


def _origin(address: IPv4Address | IPv6Address) -> str:
    # One household or rented server commonly has a whole /64.
    return str(address if address.version == 4 else ip_network((address, 64), strict=False))
