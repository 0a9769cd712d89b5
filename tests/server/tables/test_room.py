"""Games that nobody is playing never block a new one."""

from ipaddress import ip_network

import pytest

from tests.wire import until

SCHOOL = {"additional_headers": {"X-Forwarded-For": "203.0.113.1"}}


@pytest.fixture(params=["max_tables_per_address", "max_tables"])
async def server(request, start_timed):
    return await start_timed(trusted_proxies=(ip_network("127.0.0.1"),), **{request.param: 3})


async def begin(server, clients, rival, close=True, **fields):
    host = await clients.connect(server, **SCHOOL)
    await host.ask("create", "joined", name="Anna", seats=2, **fields)
    await (host.ask("add_bot", "state") if rival == "bot" else clients.join(server, host))
    if close:
        clients.cut()
        await until(lambda: not server.handlers.registry.by_code)
    return host.table


async def test_the_oldest_game_against_bots_makes_room_first(server, clients, clock):
    tables = []
    for rival in ("person", "bot", "bot", "bot"):
        tables.append(await begin(server, clients, rival))
        clock.advance(5)
    assert [bool(await server.store.find(code)) for code in tables] == [True, False, True, True]


async def test_neither_a_slow_game_nor_one_being_played_is_dropped(server, clients):
    for _ in range(2):
        await begin(server, clients, "person", clock_seconds=86_400)
    await begin(server, clients, "bot", close=False)
    late = await clients.connect(server, **SCHOOL)
    assert await late.refused("create", name="Anna", seats=2) == "limit_reached"
