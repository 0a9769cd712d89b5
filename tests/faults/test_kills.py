import asyncio
import resource
import signal
import subprocess

import pytest

from tests.faults.storm import Storm
from tests.processes import LADRI, ServerProcess
from tests.relay import Relay
from tests.wire import advance, finish, in_turn


@pytest.mark.timeout(3600)
async def test_kills_cuts_freezes_and_repeats_cost_no_move(tmp_path, request):
    kills, struck = request.config.getoption("kills"), []
    with ServerProcess(tmp_path / "ladri.sqlite") as server:
        async with Relay(server.port) as relay, asyncio.timeout(120 + 10 * kills):
            storm = Storm(relay.url, heartbeat=1.5)

            async def faults():
                for kill in range(kills):
                    await storm.progress()
                    server.kill()
                    await asyncio.to_thread(server.start)
                    await storm.progress()
                    struck.append(("cut", "lose answers", "cut", "freeze")[kill % 4])
                    if struck[-1] == "cut":
                        relay.cut()
                    else:
                        relay.freeze(to_server=struck[-1] == "freeze")

            await storm.run(faults)
        moves = await storm.check(server)
        assert "ERROR" not in server.log
    print(f"{kills} kills, {len(struck)} link faults, {len(storm.games)} games, {moves} moves")


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGINT])
async def test_a_signal_closes_cleanly_with_1012_even_past_a_stuck_client(tmp_path, clients, how):
    with ServerProcess(tmp_path / "ladri.sqlite") as server:
        anna, stuck = await clients.game(server)
        stuck.websocket.transport.pause_reading()
        status, code = await asyncio.gather(asyncio.to_thread(server.stop, how), anna.closed())
        assert (status, code, "Traceback" in server.log) == (0, 1012, False)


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
