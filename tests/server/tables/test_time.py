"""Clocks, stand-ins, grace and expiry, on a clock that the test moves."""

import asyncio
import gc
from types import SimpleNamespace

from protocol.actions import make_action
from server.clock import Clock
from server.tables.record import Record
from tests.server.game.positions import DECK
from tests.wire import advance, finish, in_turn, nothing_happens, until

HOUR, DAY = 3600, 86_400


async def test_when_the_clock_runs_out_a_bot_makes_that_one_move(start_timed, clients, clock):
    mover, other = in_turn(await clients.game(await start_timed(), clock_seconds=30))
    assert other.state["clock_ms"] == 30_000
    clock.advance(29)
    assert await nothing_happens(other)
    clock.advance(1)
    state = await other.reach(1)
    assert state["events"][0] == {"kind": "timed_out", "step": 1, "seat": mover.state["seat"]}
    assert state["clock_ms"] == 30_000
    await mover.reach(1)
    await advance([mover, other], 2)


async def test_the_clock_covers_a_rekey(start_timed, clients, clock):
    server = await start_timed(deck=DECK, seed=1)
    players = thief, owner = in_turn(await clients.game(server, clock_seconds=5))
    one, two = ({"colour": "red", "pay": ["coin-1"] * coins} for coins in (1, 2))
    for kind, fields in [
        ("train", one),
        ("upgrade", {"safe": 0, **one}),
        ("train", two),
        ("upgrade", {"safe": 0, **two}),
        ("take", {}),
        ("take", {}),
        ("take", {}),
        ("stash", {}),
        ("rob", {}),
    ]:
        mover = in_turn(players)[0]
        step, offers = mover.state["step"], mover.state["offers"]
        action = make_action(next(offer for offer in offers if offer["kind"] == kind), fields)
        await mover.send("act", step=step, action=action)
        await asyncio.gather(thief.reach(step + 1), owner.reach(step + 1))
    assert (owner.state["view"]["phase"], owner.state["clock_ms"]) == ("rekey", 5000)
    clock.advance(5)
    told = (await owner.expect("state"))["events"]
    assert [event["kind"] for event in told[:2]] == ["timed_out", "you_rekeyed"]


async def test_reconnecting_does_not_wind_the_clock_back(start_timed, clients, clock):
    server = await start_timed()
    mover, other = in_turn(await clients.game(server, clock_seconds=30))
    await mover.close()
    await other.see(mover.state["seat"], connected=False)
    clock.advance(20)
    assert (await (await clients.resume(server, mover)).reach(0))["clock_ms"] == 10_000


async def test_with_nobody_connected_a_table_stops_and_leaves_memory(start_timed, clients, clock):
    server = await start_timed()
    players = await clients.game(server, clock_seconds=30)
    spectator = await clients.watch(server, players[0])
    await spectator.reach(0)
    clock.advance(29)
    for seat, player in enumerate(players):
        await player.close()
        await spectator.see(seat, connected=False)
    clock.advance(100)
    assert await nothing_happens(spectator)
    await spectator.close()
    await until(lambda: not server.handlers.registry.by_code)
    state = await (await clients.resume(server, players[0])).reach(0)
    assert (state["step"], state["clock_ms"]) == (0, 30_000)


async def test_time_for_which_the_server_was_frozen_is_not_charged(start_timed, clients, clock):
    anna, _ = await clients.game(await start_timed(), clock_seconds=30)
    clock.advance(10)
    clock.freeze(21)
    clock.advance(19)
    assert await nothing_happens(anna)
    clock.advance(1)
    await anna.reach(1)


def test_the_real_clock_counts_a_freeze_as_one_second(monkeypatch):
    readings = iter([100.0, 100.5, 400.0, 400.25])
    monkeypatch.setattr("server.clock.time", SimpleNamespace(monotonic=readings.__next__))
    clock = Clock()
    assert [clock.now() for _ in range(3)] == [0.5, 1.5, 1.75]


async def test_a_lobbys_grace_does_not_run_while_nobody_waits(start_timed, clients, clock):
    server = await start_timed()
    anna = await clients.create(server, 3, public=True)
    spectator = await clients.watch(server, anna)
    await anna.close()
    await spectator.see(0, connected=False)
    clock.advance(200)
    bruno = await clients.join(server, anna)
    clock.advance(119)
    assert await nothing_happens(bruno)
    assert len(bruno.roster["players"]) == 2


async def test_bots_wait_for_the_bot_delay(start_timed, clients, clock):
    host = await clients.create(await start_timed(bot_delay=2))
    await host.ask("add_bot", "state")
    if host.state["offers"]:
        await advance([host])
    clock.advance(1.5)
    assert await nothing_happens(host)
    clock.advance(0.5)
    assert (await host.expect("state"))["offers"]


async def test_a_lost_lobby_seat_is_freed_after_its_grace(start_timed, clients, clock):
    server = await start_timed()
    anna = await clients.create(server, 3, public=True)
    bruno = await clients.join(server, anna)
    await anna.close()
    await bruno.see(0, connected=False)
    clock.advance(119)
    assert await nothing_happens(bruno)
    clock.advance(1)
    roster = await bruno.expect("roster")
    assert (roster["host"], len(roster["players"])) == (1, 1)


async def test_abandoned_tables_expire_by_stage_and_leave_nothing(start_timed, clients, clock):
    server = await start_timed(idle_timeout=10**9)
    asker = await clients.connect(server)
    await asker.drain()

    def footprint():
        gc.collect()
        records = sum(isinstance(thing, Record) for thing in gc.get_objects())
        return records, len(asyncio.all_tasks()), len(clock.timers), len(server.websockets)

    baseline = footprint()
    waiting = await clients.create(server)
    playing, finished = await clients.game(server, clock_seconds=9), await clients.game(server)
    await finish(finished)
    for client in playing + finished:
        await client.close()
    await until(lambda: len(server.handlers.registry.by_code) == 1)

    async def kept_after(seconds):
        timers = len(clock.timers)
        clock.advance(seconds - clock.time)
        await until(lambda: len(clock.timers) == timers)  # the sweep is over, and the next is set
        store = server.store
        return [bool(await store.find(each.table)) for each in (waiting, finished[0], playing[0])]

    assert await kept_after(6 * HOUR - 61) == [True, True, True]
    assert await kept_after(6 * HOUR + 1) == [False, True, True]
    assert (await waiting.expect("left"))["reason"] == "expired"
    assert await kept_after(30 * DAY + 1) == [False, True, False]
    assert await kept_after(90 * DAY + 1) == [False, False, False]
    assert await asker.refused("watch", table=playing[0].table) == "no_such_table"
    await waiting.close()
    await until(lambda: footprint() == baseline)
