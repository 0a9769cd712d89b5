"""Doing without the cycle collector.

With 10,000 players, Python's own schedule stops the server for 0.1 s every few seconds, and a full
collection takes over a second. So moves, closed connections and unloaded tables leave no cycles,
and the server collects only if there is far more in memory than the open connections explain.
"""

import gc
import sys

from websockets.server import ServerProtocol

_BLOCKS_PER_CONNECTION = 500  # at least twice what a player in mid-game needs
_SLACK = 200_000


def untangle(protocol: ServerProtocol) -> None:
    """Once its connection is lost, cut each of the references that lead back to it."""
    protocol.parser.close()
    vars(protocol).pop("select_subprotocol", None)
    problem: BaseException | None
    for problem in (protocol.parser_exc, protocol.handshake_exc):
        while problem:
            problem.__traceback__ = None
            problem = problem.__cause__ or problem.__context__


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
