import gc

import pytest

from protocol.codec import MSGPACK
from server.gateway.garbage import Collector
from tests.protocol.mutations import mutants
from tests.wire import advance


@pytest.fixture(autouse=True)
def no_automatic_collection():
    gc.collect()
    gc.disable()
    yield
    gc.enable()


def test_it_collects_only_what_the_connections_do_not_explain():
    collector = Collector()
    for _ in range(150_000):
        cycle = []
        cycle.append(cycle)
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
