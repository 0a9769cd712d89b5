"""Time, in a form that tests can replace."""

import asyncio
import time
from collections.abc import Callable
from typing import Protocol

_LONGEST_GAP = 1.0


class Timer(Protocol):
    def cancel(self) -> None: ...


class Clock:
    def __init__(self) -> None:
        self._read_at, self._elapsed = time.monotonic(), 0.0

    def now(self) -> float:
        """Seconds for which this process has been running.

        If it is frozen or its machine sleeps, that counts as a second at most, so that players do
        not lose the time. After such a pause, a timer may fire before `now` has reached its time.
        """
        real = time.monotonic()
        self._elapsed += min(real - self._read_at, _LONGEST_GAP)
        self._read_at = real
        return self._elapsed

    async def tick(self) -> None:
        """Read the time often, or `now` would mistake a quiet spell for a frozen process."""
        while True:
            self.now()
            await asyncio.sleep(_LONGEST_GAP / 2)

    def wall(self) -> float:
        """Seconds since the epoch."""
        return time.time()

    def call_later(self, seconds: float, callback: Callable[[], None]) -> Timer:
        return asyncio.get_running_loop().call_later(seconds, callback)

    async def sleep(self, seconds: float) -> None:
        woken = asyncio.Event()
        timer = self.call_later(seconds, woken.set)
        try:
            await woken.wait()
        finally:
            timer.cancel()
