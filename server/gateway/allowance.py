"""Token buckets."""

from dataclasses import dataclass

from server.tables.clock import Clock

_MAX_ORIGINS = 100_000


@dataclass(slots=True)
class Allowance:
    per_second: float
    burst: float
    _full_at: float = float("-inf")  # when it will be full again, if nothing more is spent

    def wait(self, now: float) -> float:
        """Seconds until there is one to spend; 0 if there is now."""
        return max(0.0, self._full_at - now - (self.burst - 1) / self.per_second - 1e-9)

    def spend(self, now: float) -> None:
        """It may be overdrawn, which lengthens the wait."""
        self._full_at = max(self._full_at, now) + 1 / self.per_second

    def refund(self) -> None:
        self._full_at -= 1 / self.per_second

    def is_full(self, now: float) -> bool:
        return self._full_at <= now


class ByOrigin:
    """An allowance for each origin, of `count` in each `period`. None is exempt."""

    def __init__(self, count: int, period: float, clock: Clock) -> None:
        self._count, self._period, self._clock = count, period, clock
        self._allowances: dict[str, Allowance] = {}  # the latest to spend come last

    def wait(self, origin: str | None) -> float:
        allowance = self._allowances.get(origin) if origin else None
        return allowance.wait(self._clock.now()) if allowance else 0

    def spend(self, origin: str | None) -> None:
        if origin is None:
            return
        known, now = self._allowances, self._clock.now()
        allowance = known.pop(origin, None) or Allowance(self._count / self._period, self._count)
        allowance.spend(now)
        known[origin] = allowance
        oldest = next(iter(known))
        if known[oldest].is_full(now) or len(known) > _MAX_ORIGINS:
            del known[oldest]
