"""One suite, for both stores."""

import asyncio
import sqlite3
from contextlib import closing

import pytest

from server.store.base import Damaged, Full, NewTable, Quota, Row, Unavailable, Uncertain
from server.store.factory import open_store
from tests.server.store.databases import ROOMY, change, count, expire, make, pragma, sql, summary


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
    table, write = await make(store, "A"), store.db.append

    async def once(rows):
        monkeypatch.undo()
        await write(rows)
        raise Uncertain

    monkeypatch.setattr(store.db, "append", once)
    assert await store.append(Row(table, 2, b"mine", 100))
    assert await store.read(table, 1) == [b"mine"]


async def test_one_creator_makes_one_table(store):
    tables = [NewTable(code, b"same", None, b"made", 100, summary()) for code in "ABC"]
    codes = await asyncio.gather(*(store.create(table, Quota(1, 1)) for table in tables))
    assert codes == ["A"] * 3


async def test_quotas_count_unfinished_tables(store):
    quota = Quota(per_origin=1, total=3)
    first = await make(store, "A", "here", quota)
    with pytest.raises(Full, match="your address"):
        await make(store, "B", "here", quota)
    await change(store, first, "over")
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
    await change(store, game, "playing", at=300, listing=b"game")
    await store.append(Row(game, 3, b"move", 301))
    assert await store.listings([*lobbies, game]) == [b"new", b"old", b"game"]
    await change(store, game, "over", at=302)
    assert await store.listings([*lobbies, game]) == [b"new", b"old"]


async def test_an_expired_table_takes_no_entry_and_its_id_is_not_used_again(store):
    moved, playing, idle = [await make(store, code) for code in "ABC"]
    await store.append(Row(moved, 2, b"join", 200))
    await change(store, playing, "playing")
    assert [await count(store, phase) for phase in ("lobby", "playing", "over")] == [2, 1, 0]
    assert await expire(store, lobby=150, playing=50, over=999) == [idle]
    assert not await store.append(Row(idle, 2, b"late", 200))
    assert (await store.find("C"), await store.read(idle, 0)) == (None, None)
    assert await make(store, "C") > idle


async def test_the_latest_fifty_lines_of_chat_are_kept_in_order(db, store):
    table, other = await make(store, "A"), await make(store, "B")
    lines = [b"%d,\0" % n for n in range(130)]
    await store.chat.add(other, b"elsewhere", None)
    for start, end in [(0, 1), (1, 70), (70, 71), (71, 90), (90, 130)]:
        await asyncio.gather(*(store.chat.add(table, line, None) for line in lines[start:end]))
        assert await store.chat.history(table) == lines[:end][-50:]
        assert await sql(db, "SELECT count(*) FROM chat") == [(min(end, 50) + 1,)]
    together = await asyncio.gather(*map(store.chat.history, (other, table, 0, other)))
    assert together == [[b"elsewhere"], lines[-50:], [], [b"elsewhere"]]


async def test_chat_that_is_on_its_way_is_saved_by_closing(db):
    store = await open_store(db)
    table = await make(store, "A")
    saying = asyncio.create_task(store.chat.add(table, b"last words", None))
    await asyncio.sleep(0)
    saying.cancel()
    await store.close()
    assert await sql(db, "SELECT line FROM chat") == [(b"last words",)]


async def test_a_table_can_start_with_a_copy_of_the_chat_of_another(store):
    old = await make(store, "A")
    await store.chat.add(old, b"again?", None)
    await store.create(NewTable("B", b"B", None, b"made", 200, summary(), chat_from=old), ROOMY)
    new = await store.find("B")
    await store.chat.add(new, b"yes", None)
    await store.chat.add(old, b"bye", None)
    assert await store.chat.history(old) == [b"again?", b"bye"]
    assert await expire(store, lobby=150) == [old]
    await store.chat.add(old, b"late", None)
    assert (await store.chat.history(old), await store.chat.history(new)) == (
        [],
        [b"again?", b"yes"],
    )


async def test_a_deserted_lobby_counts_against_no_quota_and_expires_as_a_lobby(store):
    quota = Quota(1, 1)
    first = await make(store, "A", "here", quota)
    await change(store, first, "deserted")
    second = await make(store, "B", "here", quota)
    await change(store, second, "deserted", at=200)
    await change(store, second, "lobby", at=200)
    for origin in ("here", "there"):
        with pytest.raises(Full):
            await make(store, "C", origin, quota)
    assert await expire(store, lobby=150) == [first]
    assert [await count(store, phase) for phase in ("lobby", "deserted")] == [1, 0]


async def test_a_slow_table_stays_listed_with_nobody_there(store):
    await make(store, "live", listing=b"live")
    await make(store, "private", slow=True)
    await make(store, "game", at=200, phase="playing", listing=b"game", slow=True)
    await make(store, "lobby", listing=b"lobby", slow=True)
    assert await store.listings([]) == [b"lobby", b"game"]


async def test_clocks_fall_due_the_most_overdue_first_until_an_entry_puts_them_off(store):
    for code, due_at in [("A", 300), ("B", None), ("C", 0), ("D", 301)]:
        await store.append(Row(await make(store, code), 2, b"move", 100, 0, due_at))
    assert await store.due(300) == ["C", "A"]
    await store.append(Row(await store.find("C"), 3, b"move", 100, 0, 400))
    assert await store.due(301) == ["A", "D"]


async def test_room_is_made_from_the_table_that_will_be_missed_least(store):
    elsewhere = await make(store, "elsewhere", "there", at=9, keep=0)
    between_people = await make(store, "people", "here", at=1, keep=1)
    resumed, idle, attended = [await make(store, code, "here", at=2, keep=0) for code in "ABC"]
    await make(store, "slow", "here", at=0, keep=2)
    await make(store, "over", "here", at=0, keep=0, phase="over")
    await store.append(Row(resumed, 2, b"move", 500))
    for table in (idle, resumed, between_people):
        assert await store.spare("here", [attended]) == table
        await store.delete(table)
    assert await store.spare("here", [attended]) is None
    assert await store.spare(None, [attended]) == elsewhere


async def test_chat_said_while_the_file_is_locked_is_in_the_history_and_is_saved_later(tmp_path):
    store = await open_store(db := tmp_path / "db")
    table = await make(store, "A")
    await pragma(store, "busy_timeout = 0")
    await store.chat.add(table, b"before", None)
    with closing(sqlite3.connect(db)) as other:
        other.execute("BEGIN IMMEDIATE")
        for line in (b"one", b"two"):
            with pytest.raises(Unavailable):
                await store.chat.add(table, line, None)
        assert await store.chat.history(table) == [b"before", b"one", b"two"]
    while len(saved := await sql(db, "SELECT line FROM chat ORDER BY number")) == 1:
        await asyncio.sleep(0.02)
    assert saved == [(b"before",), (b"one",), (b"two",)]
    await store.close()
