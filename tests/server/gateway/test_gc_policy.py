import asyncio
import gc

import pytest
from websockets.server import ServerProtocol

from protocol.codec import MSGPACK
from server.gateway.gc_policy import Collector
from server.tables.client import Client
from server.tables.record import Record
from tests.protocol.mutations import mutants
from tests.wire import advance, until


@pytest.fixture(autouse=True)
def no_automatic_collection():
    gc.collect()
    gc.disable()
    yield
    gc.enable()


def test_it_collects_only_what_the_connections_do_not_explain():
    collector, cycles = Collector(), [[] for _ in range(150_000)]
    for cycle in cycles:
        cycle.append(cycle)
    cycles.clear()
    assert [collector.check(connections) for connections in (1000, 0, 0)] == [False, True, False]


def test_it_does_not_keep_collecting_what_is_not_garbage():
    collector, cache = Collector(), [[number] for number in range(150_000)]
    assert [collector.check(0) for _ in cache[:2]] == [True, False]


async def test_moves_and_refusals_make_no_cycles(start_server, clients):
    server = await start_server(messages_per_second=10**6)
    players = await clients.game(server)
    await players[0].refused("nonsense")
    gc.collect()
    await advance(players, 10)
    for frame in mutants(MSGPACK, seed=2, count=300):
        await players[0].websocket.send(frame)
        await players[0].receive()
    assert gc.collect() < 50


async def test_what_has_gone_is_freed_without_the_collector(server, clients):
    def remains():
        return [o for o in gc.get_objects() if isinstance(o, Client | Record | ServerProtocol)]

    before = remains()
    polite, cut, wordy = await clients.game(server, seats=3, clock_seconds=60)
    await advance([polite, cut, wordy], 3)
    await polite.close()
    cut.websocket.transport.abort()
    await wordy.websocket.send(bytes(20_000))
    await wordy.closed()
    get = b"GET /healthz HTTP/1.1\r\nHost: here\r\n"
    for request in (b"", b"?\r\n", get + b"\r\n", get + b"Upgrade: websocket\r\n\r\n", get * 999):
        reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
        writer.write(request)
        writer.write_eof()
        await reader.read()
        writer.close()
    await until(lambda: remains() == before)
