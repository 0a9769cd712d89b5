"""When `ladri serve` runs the cycle collector.

With 10,000 players, Python's own schedule stops the server for 0.1 s every few seconds, and even
the youngest generation takes 30 ms a second. So moves, closed connections and unloaded tables leave
no cycles, and a collection comes only when far more is in memory than the connections explain.
"""

import gc
import sys

_BLOCKS_PER_CONNECTION = 500  # at least twice what a player in mid-game needs
_SLACK = 200_000


class Collector:
    def __init__(self) -> None:
        self._base = sys.getallocatedblocks()

    def check(self, connections: int) -> bool:
        """Call this often. True if it collected."""
        allowed = connections * _BLOCKS_PER_CONNECTION
        if sys.getallocatedblocks() <= self._base + allowed + _SLACK:
            return False
        gc.collect()
        self._base = max(self._base, sys.getallocatedblocks() - allowed)  # caches have grown
        return True
