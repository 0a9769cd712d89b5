"""No flood, lock or crowd of tables holds a move up. These count work, and time nothing."""

import asyncio
import sqlite3
from contextlib import closing
from itertools import groupby
from pathlib import Path

import asyncpg

from server.store.base import Row, Unavailable
from server.store.factory import open_store
from tests.server.store.databases import make, sql

NOTHING_DUE = {"lobby": 50, "playing": 50, "over": 50}


def flood(store, table):
    calls = [
        lambda n: make(store, f"T{n}"),
        lambda n: store.add_chat(table, b"%d" % n),
        lambda n: store.chat(table),
        lambda n: store.listings([table]),
        lambda n: store.read(table, 0),
        lambda n: store.expire(NOTHING_DUE),
    ]
    return [asyncio.create_task(call(n)) for n in range(20) for call in calls]


async def test_sqlite_runs_a_move_before_the_calls_that_were_queued(tmp_path):
    store, statements = await open_store(tmp_path / "db"), []
    table = await make(store, "A")
    await store._run(lambda: store._db.set_trace_callback(statements.append))
    others = flood(store, table)
    await asyncio.sleep(0)
    assert await store.append(Row(table, 2, b"move", 100))
    await asyncio.gather(*others)
    await store.close()
    distinct = [statement for statement, _ in groupby(statements)]  # triggers repeat theirs
    assert ["INTO appends" in statement for statement in distinct].index(True) < 8


async def test_postgres_saves_a_move_and_catches_up_while_all_other_calls_are_stuck(postgres):
    url = postgres.new_database()
    store, other = await open_store(url), await asyncpg.connect(url)
    table = await make(store, "A")
    await other.execute("BEGIN; LOCK ladri.chat, ladri.counts")
    stuck = [asyncio.create_task(store.count("lobby")) for _ in range(20)] + flood(store, table)
    await asyncio.sleep(0)
    assert await store.append(Row(table, 2, b"move", 100))
    assert await store.read(table, 1) == [b"move"]
    assert (await store.peers.look([table]))[table].head == 2
    assert not any(call.done() for call in stuck)
    await other.close()
    await asyncio.gather(*stuck)
    await store.close()


async def test_work_queued_at_a_locked_file_fails_together_and_not_in_turn(tmp_path):
    store, statements = await open_store(tmp_path / "db"), []
    table = await make(store, "A")
    await store._run(lambda: store._db.execute("PRAGMA busy_timeout = 50"))
    await store._run(lambda: store._db.set_trace_callback(statements.append))
    calls = [make(store, f"T{n}") for n in range(30)]
    calls += [store.append(Row(n, 2, b"move", 100)) for n in range(1000)]
    with closing(sqlite3.connect(tmp_path / "db")) as other:
        other.execute("BEGIN IMMEDIATE")
        outcomes = await asyncio.gather(*calls, return_exceptions=True)
    assert {type(outcome) for outcome in outcomes} == {Unavailable}
    assert len([each for each in statements if each.startswith(("INSERT", "BEGIN"))]) == 2
    assert await store.append(Row(table, 2, b"move", 100))
    await store.close()


async def work_for(db, call):
    """SQLite's instructions, or the rows that PostgreSQL visits."""
    before = await rows_visited(db)
    store, steps = await open_store(db), []
    if isinstance(db, Path):
        await store._run(lambda: store._db.set_progress_handler(lambda: steps.append(1), 1))
    await call(store)
    await store.close()
    return len(steps) + await rows_visited(db) - before


async def rows_visited(db):
    if isinstance(db, Path):
        return 0
    others = """SELECT FROM pg_stat_activity WHERE backend_type = 'client backend'
        AND datname = current_database() AND pid != pg_backend_pid()"""
    while await sql(db, others):  # each reports its figures as it ends
        await asyncio.sleep(0.01)
    query = """SELECT (SELECT sum(seq_tup_read) FROM pg_stat_user_tables)
        + (SELECT sum(idx_tup_read) FROM pg_stat_user_indexes)"""
    return (await sql(db, query))[0][0]


async def test_no_call_goes_through_all_the_tables(db):
    await (await open_store(db)).close()
    blob = "BLOB" if isinstance(db, Path) else "bytea"
    await sql(
        db,
        f"""WITH RECURSIVE numbers (n) AS (SELECT 1 UNION SELECT n + 1 FROM numbers WHERE n < 3000)
        INSERT INTO tables (code, creator, origin, phase, listing, head, active_at, swept_at)
        SELECT 'T' || n, CAST('T' || n AS {blob}), 'address ' || n, 'lobby', 'public', 1, 100, 100
        FROM numbers""",
    )

    async def everything(store):
        table = await make(store, "A", "here", listing=b"mine")
        await store.append(Row(table, 2, b"start", 100, "playing", b"mine"))
        await store.add_chat(table, b"ciao")
        assert await store.listings([table]) == [b"mine"]
        await store.finish(table)
        assert await store.expire(NOTHING_DUE) == []
        assert await store.count("lobby") == 3000

    assert 0 < await work_for(db, everything) < 2000
