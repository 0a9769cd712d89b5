"""One suite, for both stores."""

import asyncio

import pytest

from server.store.base import Damaged, Full, NewTable, Quota, Row, Uncertain
from server.store.factory import open_store
from tests.server.store.databases import ROOMY, make, sql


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


@pytest.mark.parametrize("lost", [1, 2, 3])
async def test_a_log_that_has_lost_an_entry_is_damaged(db, store, lost):
    table = await make(store, "A")
    for number in (2, 3):
        await store.append(Row(table, number, b"move", 100))
    await sql(db, f"DELETE FROM entries WHERE number = {lost}")
    with pytest.raises(Damaged):
        await store.read(table, 0)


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


async def test_the_latest_fifty_lines_of_chat_are_kept_in_order(db, store):
    table, other = await make(store, "A"), await make(store, "B")
    lines = [b"%d,\0" % n for n in range(130)]
    await store.add_chat(other, b"elsewhere")
    for start, end in [(0, 1), (1, 70), (70, 71), (71, 90), (90, 130)]:
        await asyncio.gather(*(store.add_chat(table, line) for line in lines[start:end]))
        assert await store.chat(table) == lines[:end][-50:]
        assert await sql(db, "SELECT count(*) FROM chat") == [(min(end, 50) + 1,)]
    together = await asyncio.gather(*map(store.chat, (other, table, 0, other)))
    assert together == [[b"elsewhere"], lines[-50:], [], [b"elsewhere"]]


async def test_chat_that_is_on_its_way_is_saved_by_closing(db):
    store = await open_store(db)
    table = await make(store, "A")
    saying = asyncio.create_task(store.add_chat(table, b"last words"))
    await asyncio.sleep(0)
    saying.cancel()
    await store.close()
    assert await sql(db, "SELECT line FROM chat") == [(b"last words",)]


async def test_a_table_can_start_with_a_copy_of_the_chat_of_another(store):
    old = await make(store, "A")
    await store.add_chat(old, b"again?")
    await store.create(NewTable("B", b"B", None, b"made", 200, None, chat_from=old), ROOMY)
    new = await store.find("B")
    await store.add_chat(new, b"yes")
    await store.add_chat(old, b"bye")
    assert await store.chat(old) == [b"again?", b"bye"]
    assert await store.expire({"lobby": 150, "playing": 0, "over": 0}) == [old]
    await store.add_chat(old, b"late")
    assert (await store.chat(old), await store.chat(new)) == ([], [b"again?", b"yes"])


async def test_a_deserted_lobby_counts_against_no_quota_and_expires_as_a_lobby(store):
    quota = Quota(1, 1)
    first = await make(store, "A", "here", quota)
    await store.append(Row(first, 2, b"leave", 100, "deserted"))
    second = await make(store, "B", "here", quota)
    await store.append(Row(second, 2, b"leave", 200, "deserted"))
    await store.append(Row(second, 3, b"join", 200, "lobby"))
    for origin in ("here", "there"):
        with pytest.raises(Full):
            await make(store, "C", origin, quota)
    assert await store.expire({"lobby": 150, "playing": 0, "over": 0}) == [first]
    assert [await store.count(phase) for phase in ("lobby", "deserted")] == [1, 0]


async def test_finishing_unlists_a_table_once_and_leaves_its_log_alone(store):
    table = await make(store, "A", listing=b"lobby")
    await store.append(Row(table, 2, b"start", 100, "playing", b"game"))
    for each in (table, table, table + 1):
        await store.finish(each)
    assert [await store.count(phase) for phase in ("lobby", "playing", "over")] == [0, 0, 1]
    assert (await store.listings([table]), await store.read(table, 1)) == ([], [b"start"])
