"""Rows that arrive during one commit share the next."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Generic, TypeVar

T = TypeVar("T")
R = TypeVar("R")

_MAX_BATCH = 256


class GroupCommit(Generic[T, R]):
    def __init__(self, write: Callable[[list[T]], Awaitable[R]], outage: type[Exception]) -> None:
        """An `outage` fails the rows that are waiting too, without a try of their own."""
        self._write, self._outage = write, outage
        self._waiting: list[tuple[T, asyncio.Future[R]]] = []
        self._writer: asyncio.Task[None] | None = None

    def add(self, row: T) -> asyncio.Future[R]:
        """The outcome of the batch that this row goes in."""
        loop = asyncio.get_running_loop()
        written: asyncio.Future[R] = loop.create_future()
        self._waiting.append((row, written))
        self._writer = self._writer or loop.create_task(self._write_all())
        return written

    async def drain(self) -> None:
        if self._writer:
            await self._writer

    async def _write_all(self) -> None:
        while batch := self._waiting[:_MAX_BATCH]:
            del self._waiting[:_MAX_BATCH]
            try:
                outcome = await self._write([row for row, _ in batch])
            except Exception as problem:
                if isinstance(problem, self._outage):
                    batch += self._waiting
                    self._waiting.clear()
                for _, written in batch:
                    if not written.cancelled():
                        written.set_exception(problem)
            else:
                for _, written in batch:
                    if not written.cancelled():
                        written.set_result(outcome)
        self._writer = None
