"""Calls to a database take turns, so that a flood of one kind is never ahead of another kind."""

import asyncio

from server.store.base import Unavailable, Uncertain


class CallQueue:
    """Lets a few calls run at once.

    When one of them fails, so do those that are waiting: each would otherwise sit out a timeout of
    its own, one after the other.
    """

    def __init__(self, at_once: int) -> None:
        self._room = asyncio.Semaphore(at_once)
        self._failures = 0
        self._cause = ""

    async def __aenter__(self) -> None:
        failures = self._failures
        await self._room.acquire()
        if self._failures != failures:
            self._room.release()
            raise Unavailable(self._cause)

    async def __aexit__(self, kind: object, problem: object, traceback: object) -> None:
        if isinstance(problem, Unavailable | Uncertain):
            self._failures += 1
            self._cause = str(problem)
        self._room.release()
