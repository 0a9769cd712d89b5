"""A token bucket."""

from dataclasses import dataclass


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
