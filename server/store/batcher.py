"""Group commit, for reads too: what arrives during one call to the database shares the next."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Generic, TypeVar

T = TypeVar("T")
R = TypeVar("R")

_MAX_BATCH = 256


class Batcher(Generic[T, R]):
    def __init__(self, call: Callable[[list[T]], Awaitable[R]], outage: type[Exception]) -> None:
        """An `outage` fails the items that are waiting too, without a try of their own."""
        self._call, self._outage = call, outage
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
                if isinstance(problem, self._outage):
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
