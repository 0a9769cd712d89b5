"""Filling a store, and looking into its database from outside."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import asyncpg

from server.store.base import NewTable, Quota, Row, SeatRow, Summary

ROOMY = Quota(10**6, 10**6)
RELEASES = Path(__file__).parents[2] / "releases"
NOW = 10**9


def summary(phase="lobby", listing=None, keep=1, slow=False, players=()):
    seats = [SeatRow(n, f"Name {n}", player, b"details") for n, player in enumerate(players)]
    return Summary(phase, listing, b"about " + phase.encode(), keep, slow, seats)


async def make(store, code, origin=None, quota=ROOMY, at=100, **facts):
    await store.create(NewTable(code, code.encode(), origin, b"made", at, summary(**facts)), quota)
    return await store.find(code)


async def change(store, table, phase, at=100, **facts):
    """Append an entry that gives the table a new summary."""
    number = len(await store.read(table, 0)) + 1
    assert await store.append(Row(table, number, b"entry", at, summary=summary(phase, **facts)))


async def expire(store, now=NOW, **before):
    """Expire all that was last active before its phase's time. Returns the ids."""
    phases = ("lobby", "playing", "over", "result")
    lifetimes, expired = {phase: now - before.get(phase, 0) for phase in phases}, []
    while some := await store.expire(now, lifetimes):
        expired += some
    return expired


async def pragma(store, text):
    """Run it on the server's own connection to SQLite."""
    return await store.db.run(lambda: store.db.connection.execute(f"PRAGMA {text}").fetchone())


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


async def restore(release, db):
    if isinstance(db, Path):
        shutil.copy(RELEASES / release / "server.sqlite", db)
    else:
        connection = await asyncpg.connect(db)
        await connection.execute((RELEASES / release / "postgres.sql").read_text())
        await connection.close()


async def fill(db, games):
    """Half are over, and half have a slow clock running. Each has two of `games / 5` players."""
    blob, players = "BLOB" if isinstance(db, Path) else "bytea", games // 5
    numbers = f"""WITH RECURSIVE numbers (n) AS
        (SELECT 0 UNION ALL SELECT n + 1 FROM numbers WHERE n + 1 < {games})"""
    for statement in [
        f"""{numbers} INSERT INTO tables
            (code, creator, origin, phase, head, active_at, swept_at, about, listing, due_at)
        SELECT 'T' || n, CAST('T' || n AS {blob}), 'address ' || n,
            CASE n % 2 WHEN 0 THEN 'over' ELSE 'playing' END, 1, 100, 100,
            CAST('{"about" * 60}' AS {blob}), CAST('public' AS {blob}),
            CASE n % 2 WHEN 1 THEN 100 + n END
        FROM numbers""",
        f"INSERT INTO entries SELECT id, 1, CAST('made' AS {blob}) FROM tables",
        f"""{numbers} INSERT INTO keys
        SELECT 'hash ' || n, 'P' || n, 'P' || n, 100 FROM numbers WHERE n < {players}""",
        f"""INSERT INTO seats SELECT id, seat, 'Name', 'P' || ((id + seat) % {players}),
            CAST('details' AS {blob}), id
        FROM tables, (SELECT 0 AS seat UNION SELECT 1) AS seats""",
    ]:
        await sql(db, statement)


async def count(store, phase):
    """How many tables the quotas believe to be in this phase."""
    rows = await store.db.read("SELECT tables FROM counts WHERE phase = $1", phase)
    return sum(tables for (tables,) in rows)
