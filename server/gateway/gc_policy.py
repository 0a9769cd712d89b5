"""When `ladri serve` runs the cycle collector.

With 10,000 players, Python's own schedule stops the server for 0.1 s every few seconds. So moves
and unloaded tables leave no cycles, and a full collection comes only when there is far more in
memory than the open connections explain: each closed one leaves a small cycle inside `websockets`.
"""

import gc
import sys

_BLOCKS_PER_CONNECTION = 300  # about twice what a player in mid-game needs
_SLACK = 200_000


class Collector:
    def __init__(self) -> None:
        self._base = sys.getallocatedblocks()

    def check(self, connections: int) -> bool:
        """Call this often. True if it made a full collection."""
        gc.collect(0)  # only what is new since the last call
        allowed = connections * _BLOCKS_PER_CONNECTION
        if sys.getallocatedblocks() <= self._base + allowed + _SLACK:
            return False
        gc.collect()
        self._base = max(self._base, sys.getallocatedblocks() - allowed)  # caches have grown
        return True
