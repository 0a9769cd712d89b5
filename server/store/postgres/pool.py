"""Single statements against PostgreSQL, with each failure sorted into certain or not.

No transaction ever spans two messages, so a node that freezes holds no lock.
"""

import asyncio
from typing import Any

import asyncpg

from server.store.base import Unavailable, Uncertain
from server.store.call_queue import CallQueue
from server.store.postgres.connector import FAILURES, TIMEOUT, Connector, describe


class Pool:
    """asyncpg's own pool waits on a dead link to cancel, reset and close; this one drops it."""

    def __init__(self, connector: Connector, size: int) -> None:
        self._connector = connector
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
        return await self._connector.connect()
