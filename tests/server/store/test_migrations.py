import pytest

from server.store.base import Full, Quota
from server.store.factory import open_store
from tests.server.store.databases import make, restore_first_release, sql

KEPT = [
    "SELECT id, code, creator, origin, phase, listing, head, active_at FROM tables ORDER BY id",
    "SELECT * FROM entries ORDER BY table_id, number",
]


async def test_a_database_of_the_first_release_keeps_every_row_and_gains_the_rest(db):
    await restore_first_release(db)
    before = [await sql(db, query) for query in KEPT]
    await (await open_store(db)).close()
    store = await open_store(db)
    assert [await sql(db, query) for query in KEPT] == before
    assert [await store.count(phase) for phase in ("lobby", "playing", "over")] == [2, 2, 1]
    with pytest.raises(Full):
        await make(store, "A", quota=Quota(9, 4))
    await store.add_chat(1, b"ciao")
    assert await store.chat(1) == [b"ciao"]
    earliest = min(table[-1] for table in before[0])
    assert await store.expire({"lobby": earliest, "playing": earliest, "over": earliest}) == []
    assert await store.expire({"lobby": 0, "playing": 0, "over": 2**40}) == [4]
    await store.close()
