import asyncio
import socket

import pytest

from server.work_queue import MoveQueue, WorkQueue
from tests.clock import FakeClock


class Machine(FakeClock):
    """Its CPU is used only when a test says so."""

    used = 0.0

    def cpu(self):
        return self.used

    async def work(self, milliseconds, done=None, name=None):
        self.used += milliseconds / 1000
        self.time += milliseconds / 1000
        if done is not None:
            done.append(name)


@pytest.fixture
def machine(monkeypatch):
    machine = Machine()
    monkeypatch.setattr("server.work_queue.perf_counter", machine.cpu)
    return machine


async def settle():
    for _ in range(50):
        await asyncio.sleep(0)


async def test_addresses_take_turns(machine):
    queue, done = WorkQueue(10**6, machine), []
    await asyncio.gather(*(queue.run(who, machine.work(1, done, who)) for who in "aaaabbc"))
    assert "".join(done) == "abcabaa"


@pytest.mark.parametrize("pest", ["a", None])
async def test_what_arrives_on_a_socket_does_not_wait_for_the_queue(machine, pest):
    queue, done, loop = WorkQueue(10**6, machine), [], asyncio.get_running_loop()

    async def piece():
        await queue.turn(pest)
        done.append("piece")
        if len(done) == 1:
            player.send(b"move")

    player, ours = socket.socketpair()
    with player, ours:
        loop.add_reader(ours, lambda: done.append(ours.recv(4)))
        await asyncio.gather(*(piece() for _ in range(100)))
        await settle()
        loop.remove_reader(ours)
    assert done.index(b"move") <= 2


async def test_work_is_charged_for_its_own_time_on_both_sides_of_a_wait(machine):
    queue, stored = WorkQueue(100, machine), asyncio.Event()

    async def request(before, after):
        await machine.work(before)
        await stored.wait()
        await machine.work(after)
        return "answer"

    both = asyncio.gather(queue.run("light", request(1, 1)), queue.run("heavy", request(1, 50)))
    await settle()
    stored.set()
    assert await both == ["answer"] * 2
    assert (queue.is_over_budget("light"), queue.is_over_budget("heavy")) == (False, True)


async def test_a_failure_or_a_cancellation_reaches_the_work(machine):
    queue, seen = WorkQueue(100, machine), []

    async def request(answer):
        try:
            await answer
        except BaseException as problem:
            seen.append(type(problem))
            raise

    failing, silent = asyncio.Future(), asyncio.Future()
    tasks = [asyncio.create_task(queue.run("a", request(each))) for each in (failing, silent)]
    await settle()
    failing.set_exception(OSError())
    tasks[1].cancel()
    results = await asyncio.gather(*tasks, return_exceptions=True)
    assert seen == [type(result) for result in results] == [OSError, asyncio.CancelledError]


async def test_an_address_is_held_back_only_while_the_server_is_busy(machine):
    queue, done = WorkQueue(100, machine), []
    await queue.run("class", machine.work(500))
    held = asyncio.create_task(queue.run("class", machine.work(1, done, "class")))
    for _ in range(20):
        await queue.run(None, machine.work(9))
        machine.advance(0.001)
    await queue.run("other", machine.work(1, done, "other"))
    assert done == ["other"]
    machine.advance(0.1)  # Its debt would take four more seconds to pay.
    await asyncio.wait_for(held, 10)


async def test_on_a_quiet_server_work_beyond_a_budget_still_waits_for_a_move(machine):
    queue, saved, done = WorkQueue(100, machine), asyncio.Event(), []
    moves = MoveQueue(100, machine, ahead_of=queue)
    move = asyncio.create_task(moves.run("player", saved.wait()))
    for each in (queue, moves):
        each.charge("pest", 10**6)
    held = asyncio.gather(*(each.run("pest", machine.work(0, done)) for each in (queue, moves)))
    await settle()
    assert not done
    saved.set()
    await move
    while len(done) < 2:
        machine.advance(0.01)
        await settle()
    await held
    assert machine.time < 0.1


async def test_an_address_has_only_a_few_pieces_waiting_for_the_store(machine):
    queue, stored, begun = WorkQueue(10**6, machine), asyncio.Event(), []

    async def request(who):
        begun.append(who)
        await stored.wait()

    everything = asyncio.gather(*(queue.run(who, request(who)) for who in "a" * 10 + "b"))
    await settle()
    assert sorted(begun) == [*"aaaab"]
    stored.set()
    await everything


async def test_a_move_waits_only_once_its_address_has_flooded_a_busy_server(machine):
    moves, done = MoveQueue(100, machine, WorkQueue(100, machine)), []
    await moves.run("pest", machine.work(500))
    held = asyncio.create_task(moves.run("pest", machine.work(1, done, "pest")))
    await settle()
    with pytest.raises(StopIteration):  # It ran to its end without even one pass of the loop.
        moves.run("other", machine.work(1, done, "other")).send(None)
    assert done == ["other"]
    machine.advance(0.1)
    await asyncio.wait_for(held, 10)
