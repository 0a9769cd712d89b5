"""The two ways in which calls wait for a database: joined into one, or in turn."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Generic, TypeVar

from server.store.base import Unavailable, Uncertain

T = TypeVar("T")
R = TypeVar("R")

_MAX_BATCH = 256


class Batcher(Generic[T, R]):
    """Group commit, for reads too: what arrives during one call shares the next."""

    def __init__(self, call: Callable[[list[T]], Awaitable[R]]) -> None:
        self._call = call
        self._waiting: list[tuple[T, asyncio.Future[R]]] = []
        self._worker: asyncio.Task[None] | None = None

    def add(self, item: T) -> asyncio.Future[R]:
        """The outcome of the batch that this item goes in."""
        loop = asyncio.get_running_loop()
        done: asyncio.Future[R] = loop.create_future()
        self._waiting.append((item, done))
        self._worker = self._worker or loop.create_task(self._call_for_all())
        return done

    async def drain(self) -> None:
        if self._worker:
            await self._worker

    async def _call_for_all(self) -> None:
        while batch := self._waiting[:_MAX_BATCH]:
            del self._waiting[:_MAX_BATCH]
            try:
                outcome = await self._call([item for item, _ in batch])
            except Exception as problem:
                # In an outage, fail the waiting items too, rather than let each batch time out.
                if isinstance(problem, Unavailable):
                    batch += self._waiting
                    self._waiting.clear()
                for _, done in batch:
                    if not done.cancelled():
                        done.set_exception(problem)
            else:
                for _, done in batch:
                    if not done.cancelled():
                        done.set_result(outcome)
        self._worker = None


class CallQueue:
    """Lets a few calls run at once. Each kind of call has one, so a flood delays no other kind.

    When a call fails, so do those that are waiting: each would otherwise sit out a timeout of its
    own, one after the other.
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
