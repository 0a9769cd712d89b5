import asyncio
import gc
import socket
import struct
from contextlib import ExitStack
from http.client import HTTPConnection
from ipaddress import ip_network

import pytest
from websockets.datastructures import Headers
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from protocol.codec import JSON
from protocol.errors import Refused
from server.gateway.addresses import AddressReader
from server.gateway.session import Session
from server.gateway.settings import Settings
from server.gateway.websocket import WebSocket
from server.tables.record import Record
from server.tables.table import Table
from tests.processes import ServerProcess
from tests.server.store.databases import count
from tests.wire import advance, finish, in_turn, until

LOOPBACK = (ip_network("127.0.0.0/8"),)


def coming_from(address):
    """Only a header: the socket is on loopback."""
    return {"additional_headers": {"X-Forwarded-For": address}}


async def test_a_frame_may_be_16_kib_and_no_more(server, clients):
    client = await clients.connect(server)
    await client.websocket.send(bytes(16384))
    assert (await client.expect("error"))["code"] == "bad_message"
    await client.websocket.send(bytes(16385))
    assert await client.closed() == 1009


async def test_too_many_messages_are_refused_and_a_flood_is_closed(start_timed, clients, clock):
    client = await clients.connect(await start_timed(messages_per_second=5))
    for _ in range(20):
        await client.drain()
    error = await client.ask("ping", "error", id=4)
    assert (error["code"], error["id"]) == ("rate_limited", 4)
    clock.advance(error["retry_after_ms"] / 1000)
    await client.drain()
    for _ in range(25):
        await client.websocket.send(b"junk")
    assert await client.closed() == 1008


async def test_a_flood_of_websocket_pings_is_closed_too(start_timed, clients):
    client = await clients.connect(await start_timed(messages_per_second=5))
    for _ in range(50):
        client.websocket.protocol.send_ping(b"")
    client.websocket.send_data()
    assert await client.closed() == 1008


async def test_what_has_gone_is_freed_without_the_cycle_collector(server, clients):
    """Garbage that waits for the collector lets one address pause every table."""

    def ours():
        kinds = Table, Record, Session, WebSocket, Refused
        return [each for each in gc.get_objects() if type(each) in kinds]

    gc.collect()
    before = ours()
    gc.disable()
    try:
        players = await clients.game(server)
        await advance(players, 3)
        assert await players[0].refused("act", step="soon") == "bad_message"
        assert await players[0].refused("add_bot") == "already_started"
        for player in players:
            await player.close()
        await until(lambda: ours() == before)
    finally:
        gc.enable()


async def test_a_legal_act_never_counts(start_timed, clients):
    players = await clients.game(await start_timed(messages_per_second=1))
    for player in players:
        for _ in range(3):
            await player.drain()
        assert await player.refused("ping") == "rate_limited"
    assert await finish(players)


async def test_chat_has_a_rate_of_its_own(start_timed, clients, clock):
    host = await clients.create(await start_timed())
    for _ in range(10):
        await host.ask("chat", "chat", text="hi")
    assert await host.refused("chat", text="hi") == "rate_limited"
    clock.advance(1)
    await host.ask("chat", "chat", text="hi")


async def test_guessing_runs_out_but_never_locks_out_a_valid_token(start_timed, clients, clock):
    server = await start_timed(guesses_per_minute=2, trusted_proxies=LOOPBACK)
    host = await clients.create(server)
    real = {"table": host.table}
    guesser = await clients.connect(server, **coming_from("203.0.113.1"))
    assert await guesser.refused("watch", table="ZZZZZZZZ") == "no_such_table"
    assert await guesser.refused("resume", token="x", **real) == "bad_token"
    neighbour = await clients.connect(server, **coming_from("203.0.113.1"))
    for table in (host.table, "ZZZZZZZZ"):
        assert await neighbour.refused("peek", table=table) == "rate_limited"
        assert await neighbour.refused("resume", table=table, token="x") == "rate_limited"
        assert (
            await neighbour.refused("join", table=table, name="N", token="x" * 32) == "rate_limited"
        )
    await neighbour.ask("resume", "joined", token=host.token, **real)
    stranger = await clients.connect(server, **coming_from("203.0.113.2"))
    await stranger.ask("peek", "table_info", **real)
    clock.advance(30)
    await guesser.ask("peek", "table_info", **real)


async def test_connections_are_limited_by_address_and_in_all(start_server, clients):
    server = await start_server(
        max_connections=4, max_connections_per_address=1, trusted_proxies=LOOPBACK
    )
    first = await clients.connect(server, **coming_from("2001:db8::1"))
    with pytest.raises(InvalidStatus, match="429"):
        await clients.connect(server, **coming_from("2001:db8::2"))
    for _ in range(3):
        await clients.connect(server)
    with pytest.raises(InvalidStatus, match="503"):
        await clients.connect(server)
    await first.close()
    await until(lambda: server.connections == 3)
    await clients.connect(server, **coming_from("2001:db8::2"))


async def test_sockets_that_never_finish_their_handshake_are_limited_too(start_server, monkeypatch):
    monkeypatch.setattr(AddressReader, "of_socket", lambda self, peer: "203.0.113.1")
    server = await start_server(max_connections_per_address=1)
    streams = [await asyncio.open_connection("127.0.0.1", server.port) for _ in range(3)]
    await until(lambda: streams[2][0].at_eof() or streams[2][0].exception())
    assert server.handshakes.by_address == {"203.0.113.1": 2}
    for _, writer in streams:
        writer.close()
    await until(lambda: not server.handshakes.total)


async def test_tables_are_limited_by_address_and_in_all(start_server, clients):
    server = await start_server(max_tables=3, max_tables_per_address=1, trusted_proxies=LOOPBACK)
    client = await clients.connect(server, **coming_from("203.0.113.1"))
    await client.ask("create", "joined", name="A", seats=2)
    neighbour = await clients.connect(server, **coming_from("203.0.113.1"))
    assert await neighbour.refused("create", name="A", seats=2) == "limit_reached"
    await clients.create(server)
    await clients.create(server)
    assert (
        await (await clients.connect(server)).refused("create", name="A", seats=2)
        == "limit_reached"
    )


async def test_new_tables_have_a_rate_for_each_address(start_timed, clients, clock):
    server = await start_timed(tables_per_hour=1, trusted_proxies=LOOPBACK, idle_timeout=10**9)
    one, two = [await clients.connect(server, **coming_from("203.0.113.1")) for _ in range(2)]
    await one.ask("create", "joined", name="A", seats=2)
    assert await two.refused("create", name="A", seats=2) == "rate_limited"
    clock.advance(3600)
    await two.ask("create", "joined", name="A", seats=2)


async def test_a_lobby_that_everyone_has_left_counts_against_nobody(start_server, clients):
    server = await start_server(max_tables_per_address=1, trusted_proxies=LOOPBACK)
    client = await clients.connect(server, **coming_from("203.0.113.1"))
    for _ in range(3):
        await client.ask("create", "joined", name="A", seats=2)
        await client.ask("leave", "left")
    assert await count(server.store, "lobby") == 0


async def test_only_a_table_that_is_made_counts_against_the_rate(start_server, clients):
    server = await start_server(tables_per_hour=2, trusted_proxies=LOOPBACK)
    anna, again = [await clients.connect(server, **coming_from("203.0.113.1")) for _ in range(2)]
    await anna.ask("create", "joined", name="A", seats=2, token="t" * 32)
    await again.ask("create", "joined", name="A", seats=2, token="t" * 32)
    bruno = await clients.join(server, again)
    await again.reach(0)
    assert await again.refused("rematch") == "not_finished"
    await finish([again, bruno])
    offers = [await again.ask("rematch", "rematch") for _ in range(3)]
    assert offers == offers[:1] * 3
    late = await clients.connect(server, **coming_from("203.0.113.1"))
    assert await late.refused("create", name="A", seats=2) == "rate_limited"


def overdraw(server, clock, address):
    """Use up an address's budget. No time is spare until the clock moves."""
    server.node.work.charge(address, 10**9)
    server.node.work.moves.under_way += 1
    clock.call_later(1, lambda: setattr(server.node.work.moves, "under_way", 0))


async def test_an_address_over_its_budget_waits_and_nobody_else_does(start_timed, clients, clock):
    server = await start_timed(work_per_address=150, trusted_proxies=LOOPBACK)
    players = await clients.game(server)
    pest = await clients.connect(server, **coming_from("203.0.113.1"))
    other = await clients.connect(server, **coming_from("203.0.113.2"))
    overdraw(server, clock, "203.0.113.1")
    for _ in range(20):
        await pest.send("peek", table=players[0].table)
    await advance(players, 2)
    await other.drain()
    answered = asyncio.create_task(pest.drain())
    await players[0].drain()
    assert len(pest.heard) <= 1
    while not answered.done():
        clock.advance(0.05)
        await players[0].drain()
    assert [message["type"] for message in pest.heard].count("table_info") == 20


async def test_a_move_does_not_wait_behind_a_neighbours_requests(start_timed, clients, clock):
    server = await start_timed(trusted_proxies=LOOPBACK)
    anna, bruno, pest = [await clients.connect(server, **coming_from("203.0.113.1")) for _ in "abc"]
    await anna.ask("create", "joined", name="Anna", seats=2)
    await bruno.ask("join", "state", table=anna.table, name="Bruno")
    await anna.reach(0)
    overdraw(server, clock, "203.0.113.1")
    await pest.send("peek", table=anna.table)
    answer = asyncio.create_task(pest.expect("table_info"))
    await anna.ask("chat", "chat", text="my move")
    await anna.drain()
    await advance([anna, bruno], 4)
    assert not answer.done()
    answer.cancel()


async def test_a_spectator_over_budget_does_not_slow_a_tables_bots(start_timed, clients, clock):
    server = await start_timed(work_per_address=150, trusted_proxies=LOOPBACK)
    host = await clients.create(server)
    pest = await clients.connect(server, **coming_from("203.0.113.1"))
    await pest.ask("watch", "roster", table=host.table)
    host = await clients.resume(server, host)
    overdraw(server, clock, "203.0.113.1")
    if (await host.ask("add_bot", "state"))["offers"]:
        await advance([host])
    clock.advance(0)
    assert (await host.expect("state"))["offers"]


async def test_a_message_of_any_size_can_be_sent(server, clients):
    client = await clients.connect(server)
    await client.drain()
    (served,) = server.websockets
    for size in (1, 125, 126, 65_535, 65_536):
        served.write(bytes(size))
        assert await client.websocket.recv() == bytes(size)


async def test_a_message_may_come_in_fragments(server, clients):
    client = await clients.connect(server, JSON)
    await client.websocket.send(['{"type"', "", ': "pi', 'ng"}'])
    await client.expect("pong")
    await client.websocket.send([" " * 9000] * 2)
    assert await client.closed() == 1009


async def test_what_was_sent_just_before_closing_is_still_done(server, clients):
    anna, bruno = await clients.game(server)
    for _ in range(40):
        await anna.send("chat", text="x" * 400, typo=1)
    await anna.send("leave")
    await anna.close()
    await bruno.see(0, left=True)


async def test_a_flood_whose_sender_has_gone_is_dropped(start_timed, clients):
    server = await start_timed(trusted_proxies=LOOPBACK, messages_per_second=10**6)
    pest = await clients.connect(server, **coming_from("203.0.113.1"))
    pest.websocket.transport.write(b"\x82\x81\0\0\0\0\x80" * 2000)  # empty maps
    await pest.expect("error")
    reset = socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0)
    pest.websocket.transport.get_extra_info("socket").setsockopt(*reset)
    pest.websocket.transport.abort()
    await until(lambda: not server.websockets)
    answered = server.metrics.registry.get_sample_value
    assert answered("ladri_refusals_total", {"code": "bad_message"}) < 200


def test_with_few_open_files_allowed_a_full_server_still_answers(tmp_path):
    resource = pytest.importorskip("resource")

    def limit():
        resource.setrlimit(resource.RLIMIT_NOFILE, (150, 150))

    with ServerProcess(tmp_path / "db", preexec_fn=limit) as server, ExitStack() as sockets:
        with pytest.raises(InvalidStatus, match="503"):
            for _ in range(150):
                sockets.enter_context(connect(server.url, proxy=None))
        for _ in range(200):  # these never say a word
            sockets.enter_context(socket.create_connection(("127.0.0.1", server.port)))
        page = HTTPConnection("127.0.0.1", server.port, timeout=5)
        page.request("GET", "/metrics")
        metrics = page.getresponse().read().decode()
        assert "allows only 46 connections" in server.log
    assert 'ladri_dropped_total{cause="full"} 1.0' in metrics
    assert 'ladri_dropped_total{cause="files"}' in metrics


async def test_a_run_of_requests_for_history_lets_a_move_through(server, clients):
    mover, _ = in_turn(await clients.game(server))
    pest = await clients.connect(server)
    ask, leave = ({"type": "watch", "table": mover.table}, {"type": "leave"})
    for message in [ask, leave] * 90:
        pest.websocket.protocol.send_binary(pest.codec.encode(message))
    pest.websocket.send_data()
    await pest.expect("state")
    await advance([mover])
    assert [m["step"] for m in await pest.drain() if m["type"] == "state"][-1] == 1


@pytest.mark.parametrize(
    ("peer", "forwarded", "trusted", "origin"),
    [
        ("127.0.0.1", None, (), None),
        ("::ffff:127.0.0.1", None, (), None),
        ("127.0.0.1", "203.0.113.1", (), "127.0.0.1"),
        ("198.51.100.1", "127.0.0.1", LOOPBACK, "198.51.100.1"),
        ("127.0.0.1", "10.0.0.1, 203.0.113.1", LOOPBACK, "203.0.113.1"),
        ("127.0.0.1", "203.0.113.1, 127.0.0.2", LOOPBACK, "203.0.113.1"),
        ("127.0.0.1", "127.0.0.1", LOOPBACK, "127.0.0.1"),
        ("127.0.0.1", "nonsense", LOOPBACK, "127.0.0.1"),
        ("127.0.0.1", "203.0.113.1:50001", LOOPBACK, "203.0.113.1"),
        ("127.0.0.1", "[2001:db8::5]:50001, 127.0.0.2:80", LOOPBACK, "2001:db8::/64"),
        ("127.0.0.1", "[2001:db8::5]", LOOPBACK, "2001:db8::/64"),
        ("2001:db8::5", None, (), "2001:db8::/64"),
    ],
)
def test_whose_address_counts(peer, forwarded, trusted, origin):
    reader = AddressReader(Settings(db="", trusted_proxies=trusted))
    headers = Headers({"X-Forwarded-For": forwarded} if forwarded else {})
    assert reader.of_request(peer, headers) == origin


async def test_spectators_are_limited_and_players_still_get_in(start_server, clients):
    server = await start_server(max_spectators=1)
    host = await clients.create(server)
    await clients.watch(server, host)
    late = await clients.connect(server)
    assert await late.refused("watch", table=host.table) == "limit_reached"
    await late.ask("join", "joined", table=host.table, name="B")


async def test_a_spectator_who_stops_reading_delays_nobody_and_is_dropped(start_server, clients):
    server = await start_server(max_outbox=4096)
    players = await clients.game(server, seats=4)
    others = set(server.websockets)
    narrow = socket.socket()
    narrow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
    narrow.connect(("127.0.0.1", server.port))
    spectator = await clients.connect(server, sock=narrow)
    await spectator.ask("watch", "state", table=players[0].table)
    spectator.websocket.transport.pause_reading()
    (line,) = server.websockets - others
    sending = line.connection.transport.get_extra_info("socket")
    sending.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 1024)
    await finish(players)
    await until(lambda: server.websockets == others)


async def test_the_outbox_has_room_for_a_whole_history(start_server, clients):
    server = await start_server(max_outbox=1024)
    players = await clients.game(server)
    await finish(players)
    assert (await (await clients.resume(server, players[0])).reach(0))["result"]


async def test_a_connection_without_a_table_is_closed(start_timed, clients, clock):
    server = await start_timed()
    idle, seated = await clients.connect(server), await clients.create(server)
    clock.advance(300)
    assert await idle.closed() == 4001
    clock.advance(100)
    await seated.ask("leave", "left")
    clock.advance(299)
    await seated.drain()
    clock.advance(1)
    assert await seated.closed() == 4001


async def test_a_link_that_goes_silent_is_cut(start_server, clients, clock):
    mover, other = in_turn(await clients.game(await start_server(clock)))
    other.websocket.transport.pause_reading()
    for _ in range(3):
        clock.advance(15)
        await mover.drain()
    await mover.see(other.state["seat"], connected=False)
    await advance([mover])
