"""What all the tables in one process share."""

import asyncio
from collections.abc import Coroutine
from typing import Any

from protocol.errors import Refused, refusal
from server.clock import Clock
from server.monitoring import Metrics, log, type_and_place
from server.notices.sender import Notices
from server.store.base import Player, StoreError
from server.store.store import Store
from server.tables.record import hash_secret
from server.tables.settings import TableSettings
from server.work_queue import WorkQueue

RETRY_AFTER = 0.5

_BETWEEN_WARNINGS = 10.0


class Interrupted(Exception):
    """A request may or may not have been saved, so it gets no answer: its socket must close."""


class Node:
    def __init__(self, store: Store, settings: TableSettings, clock: Clock) -> None:
        self.store, self.settings, self.clock = store, settings, clock
        self.metrics = Metrics()
        self.work = WorkQueue(settings.work_per_address, clock)
        self.notices = Notices(store, clock)
        self.banned: set[str] = set()  # addresses and players' ids
        self.up_since = clock.wall()  # when the last outage ended: see slow_clock.py
        self._tasks: set[asyncio.Task[object]] = set()
        self._warned_at = float("-inf")

    async def player(self, key: str | None) -> Player | None:
        """None for no key, and for one that the server does not know."""
        return await self.store.players.find(hash_secret(key)) if key else None

    async def new_player(self, key: str) -> Player:
        """The key's player, who is made now if there is none."""
        return await self.store.players.add(hash_secret(key), int(self.clock.wall()))

    def spawn(self, work: Coroutine[Any, Any, object]) -> None:
        """Run work until it ends or the node closes."""
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._reap)

    def outage(self, problem: StoreError) -> Refused:
        """Note that the store failed. Returns what to tell a client."""
        self.metrics.store_failures.inc()
        self.up_since = self.clock.wall()
        if self.clock.now() - self._warned_at > _BETWEEN_WARNINGS:
            self._warned_at = self.clock.now()
            log.error("the store is failing, so games wait: %s", problem)
        return refusal("unavailable", "the server cannot reach its store: try again", RETRY_AFTER)

    async def close(self) -> None:
        while self._tasks:
            for task in self._tasks:
                task.cancel()
            await asyncio.wait(self._tasks)
        await self.notices.close()
        await self.store.close()

    def _reap(self, task: asyncio.Task[object]) -> None:
        self._tasks.remove(task)
        problem = None if task.cancelled() else task.exception()
        if problem and not isinstance(problem, Refused | Interrupted):
            log.error("a background task failed: %s", type_and_place(problem))
