"""A store that fails, a damaged log and a bug."""

import asyncio
import logging
import sqlite3
import struct
from contextlib import closing
from zlib import crc32

import pytest

from protocol.errors import Refused
from server.game import rules
from server.store.base import Uncertain
from server.tables import entries
from tests.server.gateway.test_routes import fetch
from tests.server.store.databases import pragma
from tests.wire import advance, finish, in_turn, until


def edit(server, statement, *values):
    with closing(sqlite3.connect(server.settings.db, isolation_level=None)) as db:
        return db.execute(statement, values).fetchall()


async def abandoned(server, clients):
    players = await clients.game(server)
    await advance(players, 4)
    for player in players:
        await player.close()
    await until(lambda: players[0].table not in server.handlers.registry.by_code)
    return players[0]


async def test_nobody_hears_of_a_move_before_it_is_committed(server, clients, monkeypatch):
    mover, other = in_turn(await clients.game(server))
    store, asked, allowed = server.store, asyncio.Event(), asyncio.Event()
    write = store.db.append

    async def slow(rows):
        asked.set()
        await allowed.wait()
        return await write(rows)

    monkeypatch.setattr(store.db, "append", slow)
    await mover.send("act", **mover.first_move())
    await asked.wait()
    assert await other.drain() == []
    allowed.set()
    await other.reach(1)
    assert edit(server, "SELECT max(number) FROM entries") == [(3,)]


async def test_a_failing_store_refuses_moves_charges_no_time_and_recovers(
    start_timed, clients, clock
):
    server = await start_timed()
    players = await clients.game(server, clock_seconds=30)
    mover, other = in_turn(players)
    await pragma(server.store, "query_only = ON")
    clock.advance(29)
    error = await mover.ask("act", "error", **mover.first_move())
    assert (error["code"], error["retry_after_ms"] > 0) == ("unavailable", True)
    newcomer = await clients.connect(server)
    assert await newcomer.refused("create", name="C", seats=2) == "unavailable"
    await pragma(server.store, "query_only = OFF")
    clock.advance(29)
    assert await other.drain() == []
    await advance(players)
    assert other.state["events"][0]["kind"] != "timed_out"


async def test_a_bot_tries_again_when_the_store_is_back(start_timed, clients, clock):
    server = await start_timed(bot_delay=1)
    host = await clients.create(server)
    await host.ask("add_bot", "state")
    if host.state["offers"]:
        await advance([host])
    await pragma(server.store, "query_only = ON")
    clock.advance(1)
    await until(lambda: server.metrics.registry.get_sample_value("ladri_store_failures_total"))
    await pragma(server.store, "query_only = OFF")
    clock.advance(1)
    assert (await host.expect("state"))["offers"]


@pytest.mark.parametrize("saved", [True, False])
async def test_a_move_in_doubt_gets_no_error_but_1012(server, clients, monkeypatch, saved):
    mover, other = in_turn(await clients.game(server))
    store, move = server.store, mover.first_move()
    write = store.db.append

    async def unsure(rows):
        if saved:
            await write(rows)
        raise Uncertain("the link went down")

    with monkeypatch.context() as patch:
        patch.setattr("server.store.store._PAUSE", 0)
        patch.setattr(store.db, "append", unsure)
        await mover.send("act", **move)
        assert await mover.closed() == await other.closed() == 1012
    assert "error" not in [message["type"] for message in mover.heard]
    back = await clients.resume(server, mover)
    assert (await back.reach(0))["step"] == saved
    await back.send("act", **move)
    assert (await back.receive()).get("code") == ("already_applied" if saved else None)


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE entries SET body = x'00' WHERE number = 4",
        "UPDATE entries SET body = '' WHERE number = 1",
        "UPDATE entries SET body = CAST(replace(body, 'Anna', 'Anne') AS BLOB)",
        "UPDATE entries SET body = (SELECT body FROM entries WHERE number = 3) WHERE number = 5",
        *(
            f"UPDATE entries SET body = CAST(x'{1 ^ 1 << bit:02x}' || substr(body, 2) AS BLOB)"
            for bit in (0, 1, 7)
        ),
        "DELETE FROM entries WHERE number = 4",
        "DELETE FROM entries WHERE number = 6",
    ],
)
async def test_a_damaged_log_takes_down_its_own_table_only(server, clients, damage):
    victim = await abandoned(server, clients)
    edit(server, damage)
    client = await clients.connect(server)
    assert await client.refused("resume", table=victim.table, token=victim.token) == "table_broken"
    await advance(await clients.game(server), 2)


@pytest.mark.parametrize(
    "body",
    [
        entries.pack({"kind": "encore"}, 7),
        struct.pack(">BI8x", 2, crc32(b"\2anything", 7)) + b"\2anything",
    ],
    ids=["kind", "format"],
)
async def test_an_entry_from_a_newer_release_closes_with_1012(server, clients, body):
    victim = await abandoned(server, clients)
    edit(server, "INSERT INTO entries VALUES (1, 7, ?)", body)
    edit(server, "UPDATE tables SET head = 7")
    client = await clients.connect(server)
    await client.send("resume", table=victim.table, token=victim.token)
    assert await client.closed() == 1012
    assert (await fetch(server, f"/rules?table={victim.table}"))[0] == 503


async def test_a_bug_takes_down_its_own_table_only_and_logs_no_card(
    server, clients, monkeypatch, caplog
):
    unlucky, lucky = await clients.game(server), await clients.game(server)
    with monkeypatch.context() as patch:
        patch.setitem(rules._TURN, "take", lambda game, action: {}["a-hidden-card"])
        await in_turn(unlucky)[0].send("act", **in_turn(unlucky)[0].first_move())
        assert [await player.closed() for player in unlucky] == [1011, 1011]
    assert "KeyError at" in caplog.text
    assert "a-hidden-card" not in caplog.text
    await advance(lucky, 2)
    assert (await (await clients.resume(server, unlucky[0])).reach(0))["step"] == 0


async def test_no_token_secret_or_code_reaches_the_log_nor_a_token_the_disk(
    server, clients, caplog
):
    caplog.set_level(logging.DEBUG)
    caplog.set_level(logging.CRITICAL, "websockets.client")
    caplog.handler.setLevel(logging.DEBUG)
    players = await clients.game(server)
    await players[0].refused("resume", table=players[0].table, token=[players[0].token])
    secret = (await finish(players))["deal"]["secret"]
    assert "table 1 ended" in caplog.text
    stored = b"".join(path.read_bytes() for path in server.settings.db.parent.iterdir())
    for player in players:
        assert player.token.encode() not in stored
        assert not any(word in caplog.text for word in (player.token, secret, player.table))


async def test_a_games_end_is_saved_with_its_last_move(server, clients):
    await finish(await clients.game(server))
    assert edit(server, "SELECT phase FROM tables") == [("over",)]


async def test_chat_goes_on_while_the_store_fails(server, clients):
    anna, bruno = await clients.game(server)
    await pragma(server.store, "query_only = ON")
    await anna.send("chat", text="is it stuck?")
    assert (await bruno.expect("chat"))["text"] == "is it stuck?"


async def test_a_request_that_waited_at_a_table_being_deleted_is_refused(server, clients):
    anna = await clients.create(server)
    table = server.handlers.registry.by_code[anna.table]
    await server.handlers.close_table(anna.table)
    assert (await anna.expect("left"))["reason"] == "closed"
    with pytest.raises(Refused, match="no table"):
        await table.submit()
