"""Whose address a connection has, and the limits that go by address."""

from collections import Counter
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from websockets.datastructures import Headers

from server.gateway.allowance import Allowance
from server.gateway.settings import Settings
from server.monitoring import log
from server.tables.clock import Clock

_MAX_GUESSERS = 100_000


class Doorman:
    """An origin is an IPv4 address or an IPv6 /64. None stands for one that is exempt."""

    def __init__(self, settings: Settings, clock: Clock) -> None:
        self.connections = Counter[str | None]()
        self.handshakes = Counter[str | None]()
        self._settings, self._clock = settings, clock
        self._guesses: dict[str, Allowance] = {}  # the latest to guess come last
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

    def wait_to_guess(self, origin: str | None) -> float:
        allowance = self._guesses.get(origin) if origin else None
        return allowance.wait(self._clock.now()) if allowance else 0

    def guessed_wrong(self, origin: str | None) -> None:
        if origin is None:
            return
        now, rate = self._clock.now(), self._settings.guesses_per_minute
        allowance = self._guesses.pop(origin, None) or Allowance(rate / 60, rate)
        allowance.spend(now)
        self._guesses[origin] = allowance
        oldest = next(iter(self._guesses))
        if self._guesses[oldest].is_full(now) or len(self._guesses) > _MAX_GUESSERS:
            del self._guesses[oldest]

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
