"""One suite, for both stores."""

import asyncio

import pytest

from server.store.base import Full, NewTable, Quota, Row, Uncertain
from server.store.opening import open_store

ROOMY = Quota(1000, 1000)


@pytest.fixture(params=["sqlite", "postgres"])
def db(request, tmp_path):
    if request.param == "sqlite":
        return tmp_path / "store.sqlite"
    return request.getfixturevalue("postgres").new_database()


@pytest.fixture
async def store(db):
    opened = await open_store(db)
    yield opened
    await opened.close()


async def make(store, code, origin=None, quota=ROOMY, at=100, listing=None):
    await store.create(NewTable(code, code.encode(), origin, b"made", at, listing), quota)
    return await store.find(code)


async def test_a_log_reads_back_in_order_after_the_store_is_opened_again(db):
    store = await open_store(db)
    table = await make(store, "A")
    bodies = [b"made", *(bytes([n, 0, 44, 255]) for n in range(2, 15))]
    for number, body in enumerate(bodies[1:], 2):
        assert await store.append(Row(table, number, body, 100))
    await store.close()
    store = await open_store(db)
    assert (await store.find("A"), await store.find("B")) == (table, None)
    assert [await store.read(table, after) for after in (0, 12, 14)] == [bodies, bodies[12:], []]
    await store.close()


async def test_only_the_next_number_can_be_appended(store):
    table = await make(store, "A")
    assert await store.append(Row(table, 2, b"first", 100))
    assert not await store.append(Row(table, 2, b"second", 100))
    assert await store.read(table, 1) == [b"first"]


async def test_each_row_of_a_batch_wins_or_loses_alone(store):
    tables = [await make(store, f"T{n}") for n in range(70)]
    rows = [Row(table, 1 if table % 7 == 0 else 2, b"row %d" % table, 100) for table in tables]
    assert await asyncio.gather(*map(store.append, rows)) == [row.number == 2 for row in rows]
    for row in rows:
        assert await store.read(row.table, 1) == [row.body][: row.number - 1]


async def test_a_writer_finds_out_that_its_commit_won_though_the_answer_was_lost(
    store, monkeypatch
):
    table, write = await make(store, "A"), store._write

    async def once(rows):
        monkeypatch.undo()
        await write(rows)
        raise Uncertain

    monkeypatch.setattr(store, "_write", once)
    assert await store.append(Row(table, 2, b"mine", 100))
    assert await store.read(table, 1) == [b"mine"]


async def test_one_creator_makes_one_table(store):
    tables = [NewTable(code, b"same", None, b"made", 100, None) for code in "ABC"]
    codes = await asyncio.gather(*(store.create(table, Quota(1, 1)) for table in tables))
    assert codes == ["A"] * 3


async def test_quotas_count_unfinished_tables(store):
    quota = Quota(per_origin=1, total=3)
    first = await make(store, "A", "here", quota)
    with pytest.raises(Full, match="your address"):
        await make(store, "B", "here", quota)
    await store.append(Row(first, 2, b"end", 100, "over"))
    for code, origin in [("B", "here"), ("C", None), ("D", None)]:
        await make(store, code, origin, quota)
    with pytest.raises(Full, match="this server"):
        await make(store, "E", "there", quota)


async def test_listings_put_lobbies_first_and_then_the_latest(store):
    await make(store, "deserted", listing=b"deserted")
    lobbies = [
        await make(store, "private"),
        await make(store, "old", at=1, listing=b"old"),
        await make(store, "new", at=2, listing=b"new"),
    ]
    game = await make(store, "game", listing=b"lobby")
    await store.append(Row(game, 2, b"start", 300, "playing", b"game"))
    await store.append(Row(game, 3, b"move", 301))
    assert await store.listings([*lobbies, game]) == [b"new", b"old", b"game"]
    await store.append(Row(game, 4, b"end", 302, "over"))
    assert await store.listings([*lobbies, game]) == [b"new", b"old"]


async def test_an_expired_table_takes_no_entry_and_its_id_is_not_used_again(store):
    moved, playing, idle = [await make(store, code) for code in "ABC"]
    await store.append(Row(moved, 2, b"join", 200))
    await store.append(Row(playing, 2, b"start", 100, "playing"))
    assert [await store.count(phase) for phase in ("lobby", "playing", "over")] == [2, 1, 0]
    assert await store.expire({"lobby": 150, "playing": 50, "over": 999}) == [idle]
    assert not await store.append(Row(idle, 2, b"late", 200))
    assert (await store.find("C"), await store.read(idle, 0)) == (None, None)
    assert await make(store, "C") > idle
