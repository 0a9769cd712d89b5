import pytest

from protocol.codec import MSGPACK
from server.store.base import Full, Quota
from server.store.factory import open_store
from tests.server.store.databases import count, expire, make, restore, sql

KEPT = [
    "SELECT id, code, creator, origin, phase, listing, head, active_at FROM tables ORDER BY id",
    "SELECT * FROM entries ORDER BY table_id, number",
]


@pytest.mark.parametrize("release", ["1.0.0", "1.1.0"])
async def test_a_database_of_an_earlier_release_keeps_every_row_and_gains_the_rest(db, release):
    await restore(release, db)
    queries = KEPT + ["SELECT table_id, number, line FROM chat"] * (release != "1.0.0")
    before = [await sql(db, query) for query in queries]
    await (await open_store(db)).close()
    store = await open_store(db)
    assert [await sql(db, query) for query in queries] == before
    assert [await count(store, phase) for phase in ("lobby", "playing", "over")] == [2, 2, 1]
    with pytest.raises(Full):
        await make(store, "A", quota=Quota(9, 4))
    await store.chat.add(1, b"ciao", None)
    assert (await store.chat.history(1))[-1] == b"ciao"
    game = await store.players.game(before[0][3][1])
    assert (game.phase, game.about, game.seats, game.has_log) == ("over", b"", [], True)
    earliest = min(table[-1] for table in before[0])
    assert await expire(store, 2**40, lobby=earliest, playing=earliest, over=earliest) == []
    assert await expire(store, 2**40, over=2**39) == [4]
    await store.close()


async def test_a_slow_table_of_an_earlier_release_is_never_dropped_and_its_clock_runs(db):
    await restore("1.1.0", db)
    clocks = {1: 86_400, 2: 3600, 3: 3599, 5: None}
    for table, seconds in clocks.items():
        body = MSGPACK.encode({"public": True, "clock_seconds": seconds, "members": []}).hex()
        blob = f"decode('{body}', 'hex')" if isinstance(db, str) else f"x'{body}'"
        await sql(db, f"UPDATE entries SET body = {blob} WHERE table_id = {table} AND number = 1")
    await (await open_store(db)).close()
    assert await sql(db, "SELECT phase, keep, due_at FROM tables WHERE id != 4 ORDER BY id") == [
        ("lobby", 2, None),
        ("playing", 2, 0),
        ("playing", 1, None),
        ("lobby", 1, None),
    ]
