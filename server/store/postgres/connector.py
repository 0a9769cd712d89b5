"""Making a connection to whichever of a URL's hosts answers."""

import asyncio
from typing import Any

import asyncpg

from server.store.base import Unavailable
from server.store.postgres.url import PostgresUrl

TIMEOUT = 3.0
FAILURES = (OSError, asyncpg.PostgresError, asyncpg.InterfaceError, asyncpg.InternalClientError)

# Not start-up parameters, which PgBouncer refuses. A plan made while the tables were small would
# go on scanning them when they are not.
_SETTINGS = f"""
SET statement_timeout = {int(TIMEOUT * 1000 * 0.8)}; SET enable_seqscan = off; SET jit = off
"""


class Connector:
    def __init__(self, url: PostgresUrl) -> None:
        self._hosts = list(url.for_each_host)
        self._timeout = url.connect_timeout or TIMEOUT

    async def connect(self) -> "asyncpg.Connection[Any]":
        """Each host gets a timeout of its own, and the last to have answered is tried first.

        Raises Unavailable.
        """
        causes = []
        for host in self._hosts:
            try:
                async with asyncio.timeout(self._timeout):
                    connection = await _connect(host)
            except (*FAILURES, ValueError) as problem:
                causes.append(describe(problem))
            else:
                self._hosts = [host, *(other for other in self._hosts if other != host)]
                return connection
        raise Unavailable("; the next host: ".join(causes))


async def _connect(url: str) -> "asyncpg.Connection[Any]":
    connection = await asyncpg.connect(url)
    try:
        await connection.execute(_SETTINGS)
    except BaseException:
        connection.terminate()
        raise
    return connection


def describe(problem: BaseException) -> str:
    """Its first line only: the DETAIL that follows may quote a row."""
    return str(problem).partition("\n")[0] or "no answer in time"
