"""When to collect cycles.

Python's own schedule goes by allocations. With 10,000 players it stops the server for 0.1 s every
few seconds and finds nothing, since a move makes no cycles. Closed connections and unloaded tables
do, so this collects only when there is far more in memory than the open connections explain.
"""

import gc
import sys

_BLOCKS_PER_CONNECTION = 500  # about twice what a player in mid-game needs
_SLACK = 200_000


class Collector:
    def __init__(self) -> None:
        self._base = sys.getallocatedblocks()

    def check(self, connections: int) -> bool:
        """True if it collected."""
        allowed = connections * _BLOCKS_PER_CONNECTION
        if sys.getallocatedblocks() <= self._base + allowed + _SLACK:
            return False
        gc.collect()
        self._base = max(self._base, sys.getallocatedblocks() - allowed)  # caches have grown
        return True
