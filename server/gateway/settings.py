"""Everything that an operator can set. `ladri --help` imports this, so it must import little."""

from dataclasses import dataclass, field
from ipaddress import IPv4Network, IPv6Network
from pathlib import Path

from server.tables.settings import TableSettings, flag

DEFAULT_PORT = 7171


@dataclass(frozen=True, kw_only=True)
class Settings(TableSettings):
    db: str | Path
    host: str | None = None  # every address, IPv4 and IPv6
    port: int = DEFAULT_PORT
    cert: Path | None = None
    key: Path | None = None
    origins: tuple[str, ...] = ()  # any, if empty
    trusted_proxies: tuple[IPv4Network | IPv6Network, ...] = ()
    metrics_from: tuple[IPv4Network | IPv6Network, ...] = ()  # beside loopback
    password: str | None = field(default=None, repr=False)
    ping_interval: float = flag(15.0, "Time between pings. Two unanswered cut a link.", least=0.05)
    idle_timeout: float = flag(300.0, "How long a connection may have no table.", least=0.1)
    max_connections: int = flag(20_000, "Connections in all.")
    max_connections_per_address: int = flag(256, "Connections from one address.")
    messages_per_second: int = flag(50, "Steady rate on one connection; 4 times this at once.")
    guesses_per_minute: int = flag(30, "Wrong codes, keys and passwords from one address.")
    max_outbox: int = flag(256 * 1024, "Unsent bytes at which a slow reader is cut.", least=1024)
