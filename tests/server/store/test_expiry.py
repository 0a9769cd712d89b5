import asyncio
from pathlib import Path

import pytest

from server.store.base import MAX_EXPIRED, Row
from server.store.factory import open_store
from tests.server.store.databases import make, restore_first_release, sql

NEVER = {"lobby": 0, "playing": 0, "over": 0}
ALWAYS = dict.fromkeys(NEVER, 2**40)


async def expire_all(store, before):
    deleted = []
    while some := await store.expire(before):
        deleted += some
    return deleted


async def contents(db):
    """The rows of every SQL table that there is, so that none can be forgotten here."""
    query = "SELECT tablename FROM pg_tables WHERE schemaname = 'ladri'"
    if isinstance(db, Path):
        query = "SELECT name FROM sqlite_master WHERE type = 'table'"
    names = {name for (name,) in await sql(db, query)}
    names -= {"counts", "nodes", "sqlite_sequence", "version"}  # these belong to no table
    return {name: set(await sql(db, f"SELECT * FROM {name}")) for name in names}


async def make_whole(store, code, at):
    table = await make(store, code, at=at)
    await store.append(Row(table, 2, b"joined", at))
    await store.add_chat(table, b"ciao")
    if store.peers:
        store.peers.claim(table, 0, 1, here=True)
        await store.peers._send()


async def test_expiry_leaves_no_row_of_its_table_behind_and_takes_no_other(db, store):
    await make_whole(store, "kept", 200)
    kept = await contents(db)
    await make_whole(store, "expired", 100)
    assert all(rows > kept[name] for name, rows in (await contents(db)).items())
    await expire_all(store, NEVER | {"lobby": 150})
    assert await contents(db) == kept


async def test_expiry_gets_past_many_tables_in_use_and_comes_back_to_them(store):
    tables = [await make(store, f"T{n}", at=n) for n in range(MAX_EXPIRED * 2 + 2)]
    *active, idle = tables
    await asyncio.gather(*(store.append(Row(table, 2, b"joined", 500)) for table in active))
    await store.add_chat(idle, b"chat is no activity")
    assert await expire_all(store, NEVER | {"lobby": 500}) == [idle]
    assert sorted(await expire_all(store, NEVER | {"lobby": 501})) == active
    assert await store.count("lobby") == 0


@pytest.mark.parametrize("old", [False, True], ids=["new", "made by 1.0.0"])
async def test_a_file_gives_its_space_back(tmp_path, old):
    db = tmp_path / "ladri.sqlite"
    if old:
        await restore_first_release(db)
    store = await open_store(db)
    for n in range(60):
        await store.append(Row(await make(store, f"T{n}"), 2, bytes(150_000), 100))
    await expire_all(store, NEVER)
    assert db.stat().st_size > 9_000_000
    await expire_all(store, ALWAYS)
    assert db.stat().st_size < 100_000
    await store.close()
