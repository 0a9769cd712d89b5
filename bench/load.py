"""Putting many tables to work."""

import asyncio
import gc
import random
import resource
import time
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from statistics import quantiles
from typing import Any, TypeVar

import uvloop

from bench.games import SEATS
from bench.players import Table
from bench.subjects import Subject

T = TypeVar("T")


def run(work: Coroutine[Any, Any, None]) -> None:
    random.seed(0)
    _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(hard, 65_536), hard))
    gc.disable()  # The players' own pauses would count as the server's latency.
    uvloop.run(work)


def percentile(seconds: Sequence[float], percent: int) -> float:
    """In milliseconds."""
    return quantiles(seconds, n=100, method="inclusive")[percent - 1] * 1000


async def open_many(opener: Callable[[str], Awaitable[T]], subject: Subject, count: int) -> list[T]:
    tables: list[T] = []
    while missing := min(count - len(tables), 100):
        tables += await asyncio.gather(*(opener(subject.url) for _ in range(missing)))
    return tables


async def play_to(tables: Sequence[Table], round_: int) -> None:
    async def play(table: Table) -> None:
        while not table.over and table.round < round_:
            await table.move()

    await asyncio.gather(*map(play, tables))


async def paced(
    tables: Sequence[Table], period: float, seconds: float, reconnect_to: str | None = None
) -> list[float]:
    """Each table moves on a schedule of its own, however slow the answers are.

    With `reconnect_to`, one player takes a new socket after every third move.
    """
    began, waits = time.perf_counter(), []

    async def play(table: Table) -> None:
        due = random.uniform(0, period)
        while due < seconds:
            await asyncio.sleep(began + due - time.perf_counter())
            await table.move()
            waits.append(table.latency)
            if reconnect_to and table.moves % 3 == 0:
                await table.resume(reconnect_to, [random.randrange(SEATS)])
            due += period

    await asyncio.gather(*map(play, tables))
    return waits
