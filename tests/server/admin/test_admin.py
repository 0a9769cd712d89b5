"""`ladri admin`, as its user runs it beside a server."""

import asyncio
import json
from ipaddress import ip_network

import pytest
from click.testing import CliRunner

from ladri.commands.admin import admin as command
from server.admin import orders
from server.store.factory import open_store
from tests.server.store.databases import make, sql
from tests.wire import advance, finish, keyed_game, my_games, until

ANNA, BRUNO, PHONE = (letter * 32 for letter in "abc")
SCHOOL = {"additional_headers": {"X-Forwarded-For": "203.0.113.7"}}

on_both = pytest.mark.parametrize("db", ["sqlite", "postgres"], indirect=True)


@pytest.fixture
def db(request, tmp_path):
    if getattr(request, "param", "sqlite") == "sqlite":
        return tmp_path / "ladri.sqlite"
    return request.getfixturevalue("postgres").new_database()


@pytest.fixture
async def server(start_server, db, monkeypatch):
    monkeypatch.setattr(orders, "_BETWEEN_LOOKS", 0.05)
    proxies = (ip_network("127.0.0.0/8"),)
    return await start_server(db=db, public_url="wss://ladri.test/club", trusted_proxies=proxies)


@pytest.fixture
def admin(db):
    async def run(*arguments, status=0):
        """What it printed: on stdout if it succeeded, and otherwise on stderr."""
        arguments = [*map(str, arguments), "--db", str(db)]
        ran = await asyncio.to_thread(
            CliRunner().invoke, command, arguments, catch_exceptions=False
        )
        assert ran.exit_code == status, ran.output
        return ran.stderr if status else ran.stdout

    return run


async def lobby_with_a_bot(server, clients):
    anna = await clients.create(server, 4)
    await anna.ask("add_bot", "roster", level="random")
    return anna


async def pest(server, clients, table, **fields):
    client = await clients.connect(server, **SCHOOL)
    await client.ask("join", "joined", table=table, name="Pest", **fields)
    return client


@on_both
async def test_the_list_shows_who_sits_where_and_no_secret(server, clients, admin):
    assert await admin("list") == "There are no unfinished tables.\n"
    over = await clients.game(server)
    await finish(over)
    anna = await lobby_with_a_bot(server, clients)
    other = await pest(server, clients, anna.table, key=BRUNO)
    (table,) = json.loads(text := await admin("list", "--json"))
    assert (table["table"], table["phase"], table["seats"]) == (anna.table, "lobby", 4)
    assert [sitter["bot"] for sitter in table["sitters"]] == [None, "random", None]
    player = table["sitters"][2]["player"]
    shown = await admin("list", "--all")
    assert f"  2  {'Pest':20}  key {player}, 203.0.113.7\n" in shown
    assert f"{over[0].table}  over, private" in shown
    assert not any(secret in text + shown for secret in (BRUNO, anna.token, other.token))


async def test_a_damaged_table_is_listed_and_can_be_closed(db, server, clients, admin):
    anna = await clients.create(server)
    await sql(db, "UPDATE entries SET body = x'00'")
    assert f"{anna.table}  unreadable" in await admin("list", anna.table.lower())
    await admin("close", anna.table)
    assert await sql(db, "SELECT id FROM tables") == []


@on_both
async def test_closing_a_table_tells_its_players_and_deletes_it(db, server, clients, admin):
    players = await keyed_game(server, clients, ANNA, BRUNO)
    await admin("close", f"https://ladri.test/club/t/{players[0].table}")
    for player in players:
        assert (await player.expect("left"))["reason"] == "closed"
    assert (await my_games(server, clients, ANNA))["games"] == []
    assert await sql(db, "SELECT id FROM orders") == []


@on_both
async def test_a_new_link_takes_a_seat_from_its_old_token_and_key(server, clients, admin):
    anna, lost = await keyed_game(server, clients, ANNA, BRUNO)
    link, _, token = (await admin("link", anna.table, "player 1")).strip().partition("#seat=")
    assert link == f"https://ladri.test/club/t/{anna.table}"
    await anna.see(1, relinked=1)
    stranger = await clients.connect(server)
    for proof in ({"token": lost.token}, {"key": BRUNO}):
        assert await stranger.refused("resume", table=anna.table, **proof) == "bad_token"
    back = await clients.enter(server, "resume", table=anna.table, token=token)
    assert (await back.reach(0))["seat"] == 1
    await advance([anna, back], 2)


@on_both
async def test_a_banned_key_is_dropped_and_kept_out_on_every_device_until_it_is_unbanned(
    server, clients, admin
):
    anna = await clients.create(server, 3)
    banned = await pest(server, clients, anna.table, key=BRUNO)
    await banned.ask("link_keys", "done", key=PHONE, to=BRUNO)
    await admin("ban", anna.table, 1)
    assert (await banned.expect("left"))["reason"] == "banned"
    assert await banned.refused("create", name="Other", seats=2, key=PHONE) == "not_allowed"
    classmate = await clients.connect(server, **SCHOOL)
    await classmate.ask("create", "joined", name="Carla", seats=2, key=ANNA)
    await admin("unban", json.loads(await admin("bans", "--json"))[0]["who"])
    await until(lambda: not server.node.banned)
    await banned.ask("create", "joined", name="Other", seats=2, key=PHONE)


async def test_a_pest_who_has_no_key_and_has_left_is_banned_by_address_on_every_node(
    postgres, start_server, clients, monkeypatch
):
    monkeypatch.setattr(orders, "_BETWEEN_LOOKS", 0.05)
    db, proxies = postgres.new_database(), (ip_network("127.0.0.0/8"),)
    one, two = [await start_server(db=db, trusted_proxies=proxies) for _ in range(2)]
    anna = await clients.create(one, 3)
    await (await pest(one, clients, anna.table)).ask("leave", "left")
    for verb, flags in [("ban", ["--address"]), ("unban", [])]:
        arguments = ["--db", db, verb, anna.table, "pest", *flags]
        ran = await asyncio.to_thread(CliRunner().invoke, command, arguments)
        assert "203.0.113.7" in ran.stdout
        await until(lambda verb=verb: bool(two.node.banned) == (verb == "ban"))
        client = await clients.connect(two, **SCHOOL)
        await client.ask("watch", "error" if verb == "ban" else "joined", table=anna.table)


async def test_a_new_link_is_not_for_whoever_has_taken_the_seat_meanwhile(
    server, clients, admin, monkeypatch
):
    anna = await clients.create(server, 3)
    bruno, loop, give = await clients.join(server, anna), asyncio.get_running_loop(), orders.give

    async def swap():
        await bruno.ask("leave", "left")
        await clients.join(server, anna, "Carla")

    async def give_late(*order):
        asyncio.run_coroutine_threadsafe(swap(), loop).result()
        return await give(*order)

    monkeypatch.setattr(orders, "give", give_late)
    assert "just left" in await admin("link", anna.table, "Bruno", status=1)


async def test_a_mistake_is_named(server, clients, admin):
    code = (await lobby_with_a_bot(server, clients)).table
    await pest(server, clients, code)
    for arguments, cause in [
        (["close", "ZZZZZZZZ"], "no table with that code"),
        (["list", "ZZZZZZZZ"], "no table with that code"),
        (["link", code, "Bruno"], "it has 0 (Anna), 1 ("),
        (["link", code, 1], "is a bot"),
        (["ban", code, 1], "no key is known"),
        (["ban", code, "Pest"], "only --address"),
        (["unban", code, "Pest"], "no such ban"),
    ]:
        assert cause in await admin(*arguments, status=1)


async def test_with_no_server_an_order_is_withdrawn(db, admin, monkeypatch):
    assert "cannot open the database" in await admin("list", status=1)
    store = await open_store(db)
    await make(store, "ABCD2345")
    await store.close()
    monkeypatch.setattr(orders, "_TAKE_TIMEOUT", 0)
    assert "no server is running" in await admin("close", "ABCD2345", status=1)
    assert await sql(db, "SELECT code FROM tables UNION ALL SELECT id FROM orders") == [
        ("ABCD2345",)
    ]
