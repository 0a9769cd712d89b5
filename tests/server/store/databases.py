"""Filling a store, and looking into its database from outside."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import asyncpg

from server.store.base import NewTable, Quota

ROOMY = Quota(10**6, 10**6)
FIRST_RELEASE = Path(__file__).parents[2] / "releases" / "1.0.0"


async def make(store, code, origin=None, quota=ROOMY, at=100, listing=None):
    await store.create(NewTable(code, code.encode(), origin, b"made", at, listing), quota)
    return await store.find(code)


async def sql(db, query):
    """Its rows, as tuples."""
    if isinstance(db, Path):
        with closing(sqlite3.connect(db, isolation_level=None)) as connection:
            return connection.execute(query).fetchall()
    connection = await asyncpg.connect(db, server_settings={"search_path": "ladri"})
    try:
        return [tuple(row) for row in await connection.fetch(query)]
    finally:
        await connection.close()


async def restore_first_release(db):
    if isinstance(db, Path):
        shutil.copy(FIRST_RELEASE / "server.sqlite", db)
    else:
        connection = await asyncpg.connect(db)
        await connection.execute((FIRST_RELEASE / "postgres.sql").read_text())
        await connection.close()
