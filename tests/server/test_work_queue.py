import asyncio
import socket

import pytest

from server.work_queue import WorkQueue
from tests.clock import FakeClock


class Machine(FakeClock):
    async def work(self, milliseconds, done=None, name=None):
        self.time += milliseconds / 1000
        if done is not None:
            done.append(name)


@pytest.fixture
def machine(monkeypatch):
    machine = Machine()
    monkeypatch.setattr("server.work_queue.perf_counter", machine.now)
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


async def test_work_is_charged_for_each_time_that_it_waits_for_the_store(machine):
    queue = WorkQueue(100, machine)

    async def request(calls):
        for _ in range(calls):
            await asyncio.sleep(0)

    await asyncio.gather(queue.run("light", request(2)), queue.run("heavy", request(20)))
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


@pytest.mark.parametrize("of_moves", [False, True])
@pytest.mark.parametrize(
    ("moves_a_second", "least", "most"),
    [(0, 0.9, 1.1), (50, 0.9, 1.1), (200, 0.04, 0.06)],
    ids=["alone", "beside a few tables", "on a busy server"],
)
async def test_an_address_is_held_back_only_while_others_need_the_time(
    machine, of_moves, moves_a_second, least, most
):
    queue, done, moves = WorkQueue(100, machine), [], 0

    async def flood():
        await machine.sleep(1)  # The others have been playing for a while.
        while True:
            await (queue.moves if of_moves else queue).run("flood", machine.work(5, done))
            await asyncio.sleep(0)

    task = asyncio.create_task(flood())
    while machine.time < 3:
        while moves < machine.time * moves_a_second:
            await queue.moves.run(f"player {(moves := moves + 1)}", machine.work(0))
        before = len(done)
        for _ in range(8):
            await asyncio.sleep(0)
        if len(done) == before:
            machine.advance(0.001)
    task.cancel()
    assert least <= len(done) * 0.005 / 2 <= most


@pytest.mark.parametrize("mover", ["class", "other"])
async def test_work_beyond_a_budget_waits_for_a_move_that_is_under_way(machine, mover):
    queue, saved, done = WorkQueue(100, machine), asyncio.Event(), []
    move = asyncio.create_task(queue.moves.run(mover, saved.wait()))
    queue.charge("class", 50)
    held = asyncio.create_task(queue.run("class", machine.work(0, done)))
    await settle()
    machine.advance(0.2)
    await settle()
    assert not done
    saved.set()
    await move
    machine.advance(0.01)
    await asyncio.wait_for(held, 10)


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


async def test_a_move_waits_only_once_its_address_has_spent_its_budget(machine):
    moves, done = WorkQueue(100, machine).moves, []
    await moves.run("pest", machine.work(500))
    for _ in range(50):  # The server is busy.
        await moves.run("other", machine.work(0))
    held = asyncio.create_task(moves.run("pest", machine.work(1, done, "pest")))
    await settle()
    with pytest.raises(StopIteration):  # It ran to its end without even one pass of the loop.
        moves.run("other", machine.work(1, done, "other")).send(None)
    assert done == ["other"]
    machine.advance(0.6)
    await asyncio.wait_for(held, 10)
