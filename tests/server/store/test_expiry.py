import asyncio
from pathlib import Path
from random import Random

import pytest

from server.store.base import Row
from server.store.factory import open_store
from server.store.store import MAX_EXPIRED
from server.store.subscriptions import Subscription
from tests.server.store.databases import NOW, change, count, expire, make, pragma, restore, sql


async def contents(db):
    """The rows of every SQL table that there is, so that none can be forgotten here."""
    query = "SELECT tablename FROM pg_tables WHERE schemaname = 'ladri'"
    if isinstance(db, Path):
        query = "SELECT name FROM sqlite_master WHERE type = 'table'"
    names = {name for (name,) in await sql(db, query)}
    names -= {"counts", "nodes", "sqlite_sequence", "version", "secrets", "bans", "orders"}
    return {name: set(await sql(db, f"SELECT * FROM {name}")) for name in names}


async def make_whole(store, code, at):
    player = await store.players.add(code.encode(), at)
    await store.subscriptions.add(player, Subscription(code, *"abcd"), at)
    table = await make(store, code, at=at, players=[player.id])
    await store.append(Row(table, 2, b"joined", at))
    await store.chat.add(table, b"ciao", player.id)
    if store.peers:
        store.peers.claim(table, 0, 1, here=True)
        await store.peers._send()


async def test_expiry_leaves_no_row_of_its_table_behind_and_takes_no_other(db, store):
    await make_whole(store, "kept", 200)
    kept = await contents(db)
    await make_whole(store, "expired", 100)
    assert all(rows > kept[name] for name, rows in (await contents(db)).items())
    await expire(store, lobby=150, playing=150)
    assert await contents(db) == kept


async def test_expiry_gets_past_many_tables_in_use_and_comes_back_to_them(store):
    tables = [await make(store, f"T{n}", at=n) for n in range(MAX_EXPIRED * 2 + 2)]
    *active, idle = tables
    await asyncio.gather(*(store.append(Row(table, 2, b"joined", 500)) for table in active))
    await store.chat.add(idle, b"chat is no activity", None)
    assert await expire(store, lobby=500) == [idle]
    assert sorted(await expire(store, lobby=501)) == active
    assert await count(store, "lobby") == 0


async def test_a_slow_lobby_is_kept_as_long_as_a_game_unless_it_is_deserted(store):
    slow, deserted = [await make(store, code, slow=True) for code in "AB"]
    await change(store, deserted, "deserted", slow=True)
    assert await expire(store, lobby=150, playing=50) == [deserted]
    assert await expire(store, lobby=150, playing=150) == [slow]


@pytest.mark.parametrize("old", [False, True], ids=["new", "made by 1.0.0"])
async def test_a_file_gives_its_space_back(tmp_path, old):
    db = tmp_path / "ladri.sqlite"
    if old:
        await restore("1.0.0", db)
    store = await open_store(db)
    for n in range(60):
        await store.append(Row(await make(store, f"T{n}"), 2, bytes(150_000), 100))
    await expire(store)
    assert db.stat().st_size > 9_000_000
    await expire(store, lobby=NOW)
    assert db.stat().st_size < 200_000
    await store.close()


@pytest.mark.slow
async def test_what_expires_or_is_forgotten_is_in_none_of_the_files_of_a_running_store(tmp_path):
    store, rng = await open_store(tmp_path / "db"), Random(0)
    await pragma(store, "synchronous = OFF")
    anna, bruno = [await store.players.add(key, NOW) for key in (b"anna", b"bruno")]
    fates = [rng.choice(["expired", "forgotten", "staying"]) for _ in range(300)]
    for n, fate in enumerate(fates):
        await make(store, f"T{n}", f"{fate} address", at=100 if fate == "expired" else 200)
    # Tables grow side by side, as in play, so that SQLite moves rows between its pages.
    for number in range(2, 8):
        for table, fate in enumerate(fates, 1):
            text, at = f"{fate} ".encode() * rng.randint(1, 20), 100 if fate == "expired" else 200
            await store.append(Row(table, number, text, at))
            await store.chat.add(table, text, (anna if fate == "forgotten" else bruno).id)

    def left(file):
        data = (tmp_path / file).read_bytes()
        return {fate: data.count(fate.encode()) for fate in fates if fate.encode() in data}

    assert left("db-wal").keys() == {"expired", "forgotten", "staying"}
    await expire(store, lobby=150)
    for table, fate in enumerate(fates, 1):
        if fate == "forgotten":
            await store.rewrite(table, dict.fromkeys(range(2, 8), b"?"))
    await store.players.forget(anna)
    scraps = left("db")
    assert (left("db-wal"), scraps.pop("staying") > 100 * sum(scraps.values())) == ({}, True)
    await expire(store)  # a minute later, with no move meanwhile
    assert (left("db-wal"), left("db").keys()) == ({}, {"staying"})
    assert await store.append(Row(fates.index("staying") + 1, 8, b"move", 200))
    await store.close()
