"""Single statements against PostgreSQL, with each failure sorted into certain or not.

No transaction ever spans two messages, so a node that freezes holds no lock.
"""

import asyncio
from typing import Any

import asyncpg

from server.store.base import Unavailable, Uncertain

TIMEOUT = 3.0
FAILURES = (OSError, asyncpg.PostgresError, asyncpg.InterfaceError, asyncpg.InternalClientError)

_CONNECTIONS = 4


async def connect(url: str) -> "asyncpg.Connection[Any]":
    return await asyncpg.connect(
        url,
        timeout=TIMEOUT,
        server_settings={
            "application_name": "ladri",
            "statement_timeout": str(int(TIMEOUT * 1000 * 0.8)),
            # A plan made while the tables were small would go on scanning them when they are not.
            "enable_seqscan": "off",
            "jit": "off",
        },
    )


class Pool:
    """asyncpg's own pool waits on a dead link to cancel, reset and close; this one drops it."""

    def __init__(self, url: str) -> None:
        self.url = url
        self._idle: list[asyncpg.Connection[Any]] = []
        self._room = asyncio.Semaphore(_CONNECTIONS)

    async def read(self, query: str, *values: object) -> list[asyncpg.Record]:
        """For a statement that changes nothing, or that can simply be run again."""
        try:
            async with self._room:
                return await self.write(query, *values)
        except Uncertain as problem:
            raise Unavailable(*problem.args) from None

    async def write(self, query: str, *values: object) -> list[asyncpg.Record]:
        """Never queues behind reads. Callers bound how many run at once."""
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

    def close(self) -> None:
        while self._idle:
            self._idle.pop().terminate()

    async def _take(self) -> "asyncpg.Connection[Any]":
        while self._idle:
            if not (connection := self._idle.pop()).is_closed():
                return connection
        try:
            return await connect(self.url)
        except FAILURES as problem:
            raise Unavailable(describe(problem)) from None


def describe(problem: BaseException) -> str:
    """Its first line only: the DETAIL that follows may quote a row."""
    return str(problem).partition("\n")[0] or "no answer in time"
