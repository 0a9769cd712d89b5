import asyncio
import resource
import signal
import sqlite3
import subprocess
from contextlib import AsyncExitStack, closing
from functools import partial

import pytest

from tests.faults.storm import Storm
from tests.processes import LADRI, ServerProcess
from tests.relay import Relay
from tests.wire import advance, finish, in_turn


async def strike(storm, server, relay, kills):
    """After each kill comes a fault of the link."""
    for kill in kills:
        await storm.progress()
        server.kill()
        await asyncio.to_thread(server.start)
        await storm.progress()
        if kill % 2:
            relay.freeze(to_server=kill % 4 == 3)
        else:
            relay.cut()


@pytest.mark.timeout(0)  # it has its own, which goes by --kills
@pytest.mark.slow
async def test_kills_cuts_freezes_and_repeats_cost_no_move(tmp_path, request):
    kills, runs = request.config.getoption("kills"), []
    shares = 5 if kills >= 20 else 1  # a server mostly waits for its clients, so several share them
    async with AsyncExitStack() as stack, asyncio.timeout(120 + 10 * kills):
        for share in range(shares):
            server = stack.enter_context(ServerProcess(tmp_path / f"{share}.sqlite"))
            relay = await stack.enter_async_context(Relay(server.port))
            storm = Storm(relay.url, heartbeat=1.5, seed=share)
            runs.append((storm, server, relay, range(share, kills, shares)))
        await asyncio.gather(*(run[0].run(partial(strike, *run)) for run in runs))
        games = moves = 0
        for storm, server, _, _ in runs:
            games += len(storm.games)
            moves += await storm.check(server)
            assert "ERROR" not in server.log
    print(f"{kills} kills, as many link faults, {games} games, {moves} moves")


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGINT])
async def test_a_signal_closes_cleanly_with_1012_even_past_a_stuck_client(tmp_path, clients, how):
    with ServerProcess(tmp_path / "ladri.sqlite") as server:
        anna, stuck = await clients.game(server)
        stuck.websocket.transport.pause_reading()
        status, code = await asyncio.gather(asyncio.to_thread(server.stop, how), anna.closed())
        assert (status, code, "Traceback" in server.log) == (0, 1012, False)


async def test_a_file_that_another_program_has_locked_refuses_all_and_lets_the_server_stop(
    tmp_path, clients
):
    db = tmp_path / "ladri.sqlite"
    with ServerProcess(db) as server, closing(sqlite3.connect(db)) as other:
        mover = in_turn(await clients.game(server))[0]
        creators = [await clients.connect(server) for _ in range(100)]
        other.execute("BEGIN IMMEDIATE")
        refused = [each.refused("create", name="Anna", seats=2) for each in creators]
        refused.append(mover.refused("act", **mover.first_move()))
        assert set(await asyncio.gather(*refused)) == {"unavailable"}
        for each in creators:
            await each.send("create", name="Anna", seats=2)
        assert await asyncio.to_thread(server.stop) == 0


async def test_a_full_disk_refuses_moves_until_there_is_room(tmp_path, clients):
    if not hasattr(resource, "prlimit"):
        pytest.skip("another process's file size can be limited on Linux only")
    with ServerProcess(tmp_path / "ladri.sqlite") as server:
        players = await clients.game(server)
        mover, unlimited = in_turn(players)[0], resource.RLIM_INFINITY
        size = (tmp_path / "ladri.sqlite-wal").stat().st_size
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (size + 100, unlimited))
        for _ in range(2):
            assert await mover.refused("act", **mover.first_move()) == "unavailable"
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (unlimited, unlimited))
        await advance(players)
        server.kill()
        server.start()
        back = [await clients.resume(server, player) for player in players]
        assert (await back[0].reach(0))["step"] == 1
        assert await finish(back)


def test_a_taken_port_or_database_gets_one_plain_line(tmp_path):
    with ServerProcess(tmp_path / "ladri.sqlite", "--seed", 1) as server:
        assert "--seed" in server.log
        for variables, words in [
            ({"LADRI_PORT": str(server.port), "LADRI_DB": "other.sqlite"}, "is in use"),
            ({"LADRI_PORT": "0", "LADRI_DB": "ladri.sqlite"}, "another ladri server"),
        ]:
            second = subprocess.run(
                [*LADRI, "serve", "--host", "127.0.0.1"],
                cwd=tmp_path,
                env=variables,
                capture_output=True,
                text=True,
            )
            (line,) = second.stderr.splitlines()
            assert (second.returncode, words in line) == (1, True)
