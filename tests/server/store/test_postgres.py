"""What only a store that many nodes share has to do."""

import asyncio
from urllib.parse import urlsplit

import asyncpg
import pytest

from server.store.base import CannotOpen, Row, Unavailable
from server.store.factory import open_store
from server.store.peers import Claim
from tests.relay import Relay
from tests.server.store.databases import change, count, make, sql


async def test_nodes_that_start_together_make_one_schema_and_refuse_a_newer(postgres):
    url = postgres.new_database()
    for store in await asyncio.gather(*(open_store(url) for _ in range(6))):
        await store.close()
    admin = await asyncpg.connect(url)
    assert await admin.execute("UPDATE ladri.version SET version = 4") == "UPDATE 1"
    await admin.close()
    with pytest.raises(CannotOpen, match="newer ladri"):
        await open_store(url)


async def test_of_nodes_that_race_for_each_entry_just_one_wins(postgres):
    url = postgres.new_database()
    nodes = [await open_store(url) for _ in range(3)]
    for code in "ABCDEFGH":
        await make(nodes[0], code)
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


@pytest.fixture
async def nodes(postgres):
    url = postgres.new_database()
    opened = [await open_store(url) for _ in range(2)]
    yield url, *opened
    for store in opened:
        await store.close()


async def test_counts_stay_exact_while_nodes_change_them_together(nodes):
    _, *stores = nodes

    async def live(store, code, phases):
        table = await make(store, code)
        for phase in phases:
            await change(store, table, phase)

    lives = [["lobby"], ["deserted"], ["deserted", "lobby", "playing"], ["playing", "over"]]
    await asyncio.gather(*(live(stores[n % 2], f"T{n}", lives[n // 10]) for n in range(40)))
    for phase in ("lobby", "deserted", "playing", "over"):
        assert await count(stores[0], phase) == 10


async def test_a_move_does_not_wait_for_a_count_that_another_commit_holds(nodes):
    url, store, _ = nodes
    table, other = await make(store, "A"), await asyncpg.connect(url)
    await other.execute("BEGIN; SELECT FROM ladri.counts FOR UPDATE")
    await change(store, table, "playing")
    await other.close()
    assert [await count(store, phase) for phase in ("lobby", "playing")] == [0, 1]


async def test_a_claim_that_arrives_late_does_not_take_a_seat_back(nodes):
    _, new, old = nodes
    table = await make(new, "A")
    for store, ticket in [(new, 2), (old, 1)]:
        store.peers.claim(table, 0, ticket, here=True)
        await store.peers._send()
    assert (await old.peers.look([table]))[table].claims == [Claim(0, 2, True, False)]


async def test_a_table_is_listed_and_kept_while_it_has_a_player_on_a_node_that_is_alive(nodes):
    url, here, there = nodes
    table = await make(here, "A", listing=b"lobby")
    there.peers.claim(table, 0, 1, here=True)
    await there.peers._send()
    await sql(url, f"INSERT INTO nodes VALUES ('{there.peers.node}', now())")
    assert (await here.listings([]), await here.listings([table])) == ([b"lobby"], [b"lobby"])
    assert await here.spare(None, []) is None
    await sql(url, "UPDATE nodes SET beat_at = now() - interval '5 seconds'")
    assert (await here.listings([]), await here.spare(None, [])) == ([], table)


async def test_a_commit_whose_answer_is_lost_on_the_wire_is_found_to_have_won(postgres):
    url = postgres.new_database()
    async with Relay(urlsplit(url).port) as relay:
        store = await open_store(url.replace(str(postgres.port), str(relay.port)))
        await make(store, "A")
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
