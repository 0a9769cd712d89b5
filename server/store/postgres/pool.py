"""Connections to PostgreSQL. When a statement fails, they tell whether it may have been saved.

No transaction ever spans two messages, so a node that freezes holds no lock.
"""

import asyncio
from typing import Any, cast

import asyncpg

from server.store.base import Unavailable, Uncertain
from server.store.queues import CallQueue

TIMEOUT = 3.0
FAILURES = (OSError, asyncpg.PostgresError, asyncpg.InterfaceError, asyncpg.InternalClientError)

# These are sent after connecting, as PgBouncer refuses them as start-up parameters. Sequential
# scans are off because a plan made while the tables were small would be kept once they are large.
_SETTINGS = f"""
SET search_path = ladri; SET statement_timeout = {int(TIMEOUT * 1000 * 0.8)};
SET enable_seqscan = off; SET jit = off
"""


async def connect(url: str) -> "asyncpg.Connection[Any]":
    """Raises Unavailable, or ValueError for a URL that asyncpg does not take."""
    connection = None
    try:
        async with asyncio.timeout(TIMEOUT):
            # If the URL names several hosts, skip any standby: it would refuse every move.
            connection = await asyncpg.connect(url, target_session_attrs=cast(Any, "read-write"))
            await connection.execute(_SETTINGS)
    except BaseException as problem:
        if connection:
            connection.terminate()
        if isinstance(problem, FAILURES):
            raise Unavailable(describe(problem)) from None
        raise
    return connection


def describe(problem: BaseException) -> str:
    """Its first line only: the DETAIL that follows may quote a row."""
    return str(problem).partition("\n")[0] or "no answer in time"


class Pool:
    """It drops a connection that fails. asyncpg's own pool would wait to reset and close it."""

    def __init__(self, url: str, size: int) -> None:
        self._url = url
        self._idle: list[asyncpg.Connection[Any]] = []
        self._queue = CallQueue(size)

    async def read(self, query: str, *values: object) -> list[asyncpg.Record]:
        """For a statement that changes nothing, or that can simply be run again."""
        try:
            return await self.write(query, *values)
        except Uncertain as problem:
            raise Unavailable(*problem.args) from None

    async def write(self, query: str, *values: object) -> list[asyncpg.Record]:
        async with self._queue:
            return await self._fetch(query, *values)

    def close(self) -> None:
        while self._idle:
            self._idle.pop().terminate()

    async def _fetch(self, query: str, *values: object) -> list[asyncpg.Record]:
        connection = await self._take()
        try:
            async with asyncio.timeout(TIMEOUT):
                rows: list[asyncpg.Record] = await connection.fetch(query, *values)
        except BaseException as problem:
            connection.terminate()
            if not isinstance(problem, FAILURES):
                raise
            self.close()  # whatever broke this connection has probably broken the idle ones
            # An ERROR rolls the statement back. After anything else, nobody knows.
            refused = getattr(problem, "severity_en", None) == "ERROR"
            raise (Unavailable if refused else Uncertain)(describe(problem)) from None
        self._idle.append(connection)
        return rows

    async def _take(self) -> "asyncpg.Connection[Any]":
        while self._idle:
            if not (connection := self._idle.pop()).is_closed():
                return connection
        return await connect(self._url)
