"""No flood, lock or crowd of tables holds a move up. These count work, and time nothing."""

import asyncio
import re
import sqlite3
from contextlib import closing
from itertools import groupby
from pathlib import Path

import asyncpg

from server.store import players
from server.store.base import Player, Row, Unavailable
from server.store.factory import open_store
from server.store.subscriptions import Subscription
from tests.server.store.databases import change, count, expire, fill, make, pragma, sql


async def trace(store):
    """A list that gains each statement as SQLite runs it."""
    statements = []
    await store.db.run(lambda: store.db.connection.set_trace_callback(statements.append))
    return statements


def flood(store, table):
    calls = [
        lambda n: make(store, f"T{n}"),
        lambda n: store.chat.add(table, b"%d" % n, None),
        lambda n: store.chat.history(table),
        lambda n: store.listings([table]),
        lambda n: store.read(table, 0),
        lambda n: expire(store),
        lambda n: store.players.add(b"key %d" % n, 100),
    ]
    return [asyncio.create_task(call(n)) for n in range(20) for call in calls]


async def test_sqlite_runs_a_move_before_the_calls_that_were_queued(tmp_path):
    store = await open_store(tmp_path / "db")
    table = await make(store, "A")
    statements = await trace(store)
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
    stuck = [asyncio.create_task(count(store, "lobby")) for _ in range(20)] + flood(store, table)
    await asyncio.sleep(0)
    assert await store.append(Row(table, 2, b"move", 100))
    assert await store.read(table, 1) == [b"move"]
    assert (await store.peers.look([table]))[table].head == 2
    assert not any(call.done() for call in stuck)
    await other.close()
    await asyncio.gather(*stuck)
    await store.close()


async def test_work_queued_at_a_locked_file_fails_together_and_not_in_turn(tmp_path):
    store = await open_store(tmp_path / "db")
    table = await make(store, "A")
    await pragma(store, "busy_timeout = 50")
    statements = await trace(store)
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
        await store.db.run(
            lambda: store.db.connection.set_progress_handler(lambda: steps.append(1), 1)
        )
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


async def test_no_call_goes_through_all_the_tables_or_all_the_players(db):
    await (await open_store(db)).close()
    await fill(db, 6000)

    async def everything(store):
        anna, laptop = [await store.players.add(key, 100) for key in (b"anna", b"laptop")]
        await store.players.link(laptop, anna)
        table = await make(store, "A", "here", at=10, listing=b"mine", players=[anna.id])
        await change(store, table, "playing", at=10, listing=b"mine", players=[anna.id])
        await store.chat.add(table, b"ciao", anna.id)
        await store.subscriptions.add(anna, Subscription(*"abcde"), 100)
        assert len(await store.read(table, 0)) == 2
        assert await store.listings([table]) == [b"mine"]
        assert [game.code for game in await store.players.games(anna)] == ["A"]
        assert (await store.due(50), await store.made_by(b"nobody")) == ([], None)
        assert await store.spare("here", []) == await store.spare(None, []) == table
        assert await expire(store, lobby=50, playing=50, over=50, result=50) == [table]
        await store.players.forget(anna)
        assert await count(store, "over") == 3000

    # Going through any of the SQL tables, or its smallest index, would take more than this.
    assert 0 < await work_for(db, everything) < (9000 if isinstance(db, Path) else 1500)


async def test_sqlite_plans_a_players_games_and_the_due_clocks_on_their_indexes(tmp_path):
    store = await open_store(tmp_path / "db")
    anna = await store.players.add(b"anna", 100)
    statements = await trace(store)
    await store.players.games(anna)
    await store.due(100)
    await store.close()
    plans = [await sql(tmp_path / "db", f"EXPLAIN QUERY PLAN {each}") for each in statements]
    steps = " ".join(step[-1] for plan in plans for step in plan)
    assert "INDEX seated (player=?)" in steps
    assert "INDEX due (due_at<?)" in steps
    assert not re.search("SCAN (TABLE )?(tables|seats|keys)", steps)


async def test_a_player_with_thousands_of_games_does_not_hold_sqlites_thread_for_all(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(players, "MAX_GAMES", 10)
    await (await open_store(db := tmp_path / "db")).close()
    await fill(db, 6000)
    await sql(db, "UPDATE seats SET player = 'P' || seat")
    assert await work_for(db, lambda store: store.players.games(Player("P0", ("P0", "P1")))) < 6000
