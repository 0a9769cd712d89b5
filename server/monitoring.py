"""What an operator can see: the log and the metrics. Neither ever holds a secret."""

import logging
import time
from functools import lru_cache
from pathlib import Path
from traceback import walk_tb

from prometheus_client import CollectorRegistry, Counter, Gauge, Metric, ProcessCollector
from prometheus_client.registry import Collector

log = logging.getLogger("ladri")
log.addHandler(logging.NullHandler())


def type_and_place(problem: BaseException) -> str:
    """Describe an exception for the log, without its message, which could name a hidden card."""
    places = [
        f"{Path(frame.f_code.co_filename).name}:{line}"
        for frame, line in walk_tb(problem.__traceback__)
    ]
    return f"{type(problem).__name__} at {' < '.join(reversed(places))}"


class _ProcessMetrics(Collector):
    """The usual process metrics, read at most once a second: counting open sockets is slow."""

    def __init__(self) -> None:
        process = ProcessCollector(registry=None)
        self._read = lru_cache(maxsize=1)(lambda second: list(process.collect()))

    def collect(self) -> list[Metric]:
        return self._read(int(time.monotonic()))


class Metrics:
    def __init__(self) -> None:
        self.registry = CollectorRegistry()
        self.registry.register(_ProcessMetrics())
        self.connections = self._gauge("connections", "Open WebSocket connections")
        self.tables = self._gauge("tables_loaded", "Tables in memory")
        self.moves = self._counter("moves", "Moves committed by this node")
        self.games = self._counter("games_finished", "Games whose last move this node committed")
        self.refusals = self._counter("refusals", "Messages refused, by error code", "code")
        self.dropped = self._counter("dropped", "Connections turned away or cut, by cause", "cause")
        self.store_failures = self._counter("store_failures", "Failed calls to the store")
        self.tables_broken = self._counter("tables_broken", "Damaged logs and bugs met at tables")

    def _gauge(self, name: str, help_: str) -> Gauge:
        return Gauge(f"ladri_{name}", help_, registry=self.registry)

    def _counter(self, name: str, help_: str, *labels: str) -> Counter:
        return Counter(f"ladri_{name}", help_, labels, registry=self.registry)
