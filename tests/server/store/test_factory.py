import asyncio
import sqlite3
import stat
from contextlib import closing
from urllib.parse import urlsplit

import asyncpg
import pytest

from server.store.base import CannotOpen, InUse, NewTable, Quota, Row, Unavailable
from server.store.factory import open_store
from tests.programs import free_port
from tests.relay import Relay


async def test_a_file_is_private_durable_and_for_one_server_at_a_time(tmp_path):
    path = tmp_path / "new" / "ladri.sqlite"
    store = await open_store(path)
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert await store._run(lambda: store._db.execute("PRAGMA synchronous").fetchone()) == (2,)
    (tmp_path / "alias").symlink_to(path)
    for same in (path, tmp_path / "alias"):
        with pytest.raises(InUse, match="another ladri server"):
            await open_store(same)
    await store.close()
    assert list(path.parent.iterdir()) == [path]
    await (await open_store(path)).close()


@pytest.mark.parametrize(
    ("change", "cause"),
    [("user_version = 3", "newer ladri"), ("application_id = 5", "another program's")],
)
async def test_a_newer_or_foreign_file_is_refused_untouched(tmp_path, change, cause):
    path = tmp_path / "ladri.sqlite"
    await (await open_store(path)).close()
    with closing(sqlite3.connect(path)) as db:
        db.executescript(f"PRAGMA journal_mode = DELETE; PRAGMA {change}")
    before = path.read_bytes()
    with pytest.raises(CannotOpen, match=cause):
        await open_store(path)
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (before, [path])


async def test_what_is_no_database_gets_a_plain_message_without_a_password(tmp_path):
    (tmp_path / "notes.txt").write_text("shopping list\n" * 20)
    for db, cause in [
        (tmp_path / "notes.txt", "not a database"),
        (tmp_path, "cannot open"),
        ("/", "cannot open"),
        ("~no-such-user/x", "cannot open"),
        (tmp_path / "notes.txt" / "below", "cannot open"),
        ("mysql://u:hunter2@127.0.0.1/x", "postgresql://"),
        ("postgresql://u:hunter2@127.0.0.1:x/x", "not a valid"),
        (f"postgresql://u:hunter2@127.0.0.1:{free_port()}/x", "cannot use"),
    ]:
        with pytest.raises(CannotOpen, match=cause) as refused:
            await open_store(db)
        assert "hunter2" not in str(refused.value)


async def test_nodes_that_start_together_make_one_schema_and_refuse_a_newer(postgres):
    url = postgres.new_database()
    for store in await asyncio.gather(*(open_store(url) for _ in range(6))):
        await store.close()
    admin = await asyncpg.connect(url)
    assert await admin.execute("UPDATE ladri.version SET version = 3") == "UPDATE 1"
    await admin.close()
    with pytest.raises(CannotOpen, match="newer ladri"):
        await open_store(url)


async def test_of_nodes_that_race_for_each_entry_just_one_wins(postgres):
    url = postgres.new_database()
    nodes = [await open_store(url) for _ in range(3)]
    for code in "ABCDEFGH":
        await nodes[0].create(NewTable(code, code.encode(), None, b"", 0, None), Quota(9, 9))
    for number in range(2, 8):
        tries = [(n, t) for n in range(3) for t in sorted(range(1, 9), reverse=n == 1)]
        won = await asyncio.gather(
            *(nodes[n].append(Row(t, number, b"%d" % n, 0)) for n, t in tries)
        )
        winners = [each for each, wins in zip(tries, won, strict=True) if wins]
        assert sorted(table for _, table in winners) == list(range(1, 9))
        for node, table in winners:
            assert await nodes[0].read(table, number - 1) == [b"%d" % node]
    for node in nodes:
        await node.close()


async def test_a_commit_whose_answer_is_lost_on_the_wire_is_found_to_have_won(postgres):
    url = postgres.new_database()
    async with Relay(urlsplit(url).port) as relay:
        store = await open_store(url.replace(str(postgres.port), str(relay.port)))
        await store.create(NewTable("A", b"A", None, b"made", 0, None), Quota(1, 1))
        await store.append(Row(1, 2, b"so that the statement is prepared", 0))
        relay.freeze(to_server=False, to_client=True)
        appending = asyncio.create_task(store.append(Row(1, 3, b"mine", 0)))
        await relay.swallowed.wait()
        relay.cut()
        assert await appending
        assert await store.read(1, 2) == [b"mine"]
        await store.close()
    with pytest.raises(Unavailable):
        await store.append(Row(1, 4, b"never sent", 0))
