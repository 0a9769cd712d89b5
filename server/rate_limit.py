"""Token buckets."""

from dataclasses import dataclass

from server.clock import Clock

_MAX_ADDRESSES = 100_000


@dataclass(slots=True)
class TokenBucket:
    per_second: float
    burst: float
    _full_at: float = float("-inf")  # when it will be full again, if nothing more is spent

    def wait(self, now: float) -> float:
        """Seconds until there is a token to spend; 0 if there is now."""
        return max(0.0, self._full_at - now - (self.burst - 1) / self.per_second - 1e-9)

    def spend(self, now: float, tokens: float = 1) -> None:
        """Take tokens, even if there are too few: the debt then lengthens `wait`."""
        self._full_at = max(self._full_at, now) + tokens / self.per_second

    def refund(self) -> None:
        self._full_at -= 1 / self.per_second

    def forgive(self, now: float) -> None:
        """Write off any debt, so that there is a token to spend now."""
        self._full_at -= self.wait(now)

    def is_full(self, now: float) -> bool:
        return self._full_at <= now


class BucketsByAddress:
    """A bucket for each address. None stands for an address that is exempt."""

    def __init__(self, per_second: float, burst: float, clock: Clock) -> None:
        self._per_second, self._burst, self._clock = per_second, burst, clock
        self._buckets: dict[str, TokenBucket] = {}  # in the order in which they last spent

    def wait(self, address: str | None) -> float:
        bucket = self._buckets.get(address) if address else None
        return bucket.wait(self._clock.now()) if bucket else 0

    def spend(self, address: str | None, tokens: float = 1) -> None:
        if address is None:
            return
        buckets, now = self._buckets, self._clock.now()
        bucket = buckets.pop(address, None) or TokenBucket(self._per_second, self._burst)
        bucket.spend(now, tokens)
        buckets[address] = bucket
        # To bound memory, drop the oldest bucket if it has refilled, or if there are too many.
        oldest = next(iter(buckets))
        if buckets[oldest].is_full(now) or len(buckets) > _MAX_ADDRESSES:
            del buckets[oldest]

    def refund(self, address: str | None) -> None:
        if address in self._buckets:
            self._buckets[address].refund()

    def forgive(self, address: str | None) -> None:
        if address in self._buckets:
            self._buckets[address].forgive(self._clock.now())
