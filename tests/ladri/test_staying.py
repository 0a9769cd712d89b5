"""`ladri bot --stay`, with a real server and real signals."""

import asyncio
import os
import signal
import subprocess
from contextlib import asynccontextmanager

import pytest

from ladri import Connection, make_action
from tests.ladri.test_bot import MINE, play_out
from tests.processes import LADRI, ServerProcess

pytestmark = [pytest.mark.slow, pytest.mark.skipif(os.name != "posix", reason="needs nohup")]


@pytest.fixture
def server(tmp_path):
    with ServerProcess(tmp_path / "ladri.sqlite") as started:
        yield started


@pytest.fixture
def staying(tmp_path, server):
    @asynccontextmanager
    async def start(*flags):
        bot = await asyncio.create_subprocess_exec(
            *["nohup", *LADRI, "bot", server.url, "--stay", "--deck", "quick", *flags],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=os.environ | {"XDG_STATE_HOME": str(tmp_path), "HOME": str(tmp_path)},
            start_new_session=True,
        )
        try:
            async with asyncio.timeout(90):
                yield bot
        finally:
            if bot.returncode is None:
                bot.kill()
            assert b"Traceback" not in (await bot.communicate())[0]

    return start


async def says(bot, words):
    while words not in (line := (await bot.stdout.readline()).decode()):
        assert line, "the bot has exited"
    return line.split()[-1]


async def play_until(table, step):
    async for message in table:
        if message["type"] == "state" and message["offers"]:
            await table.act(message["step"], make_action(message["offers"][-1]))
            if message["step"] >= step:
                return


async def test_a_game_outlives_a_hang_up_and_restarts_of_the_server_and_of_the_bot(server, staying):
    flags = "--strategy", f"{MINE}:Auditor"
    async with staying(*flags) as bot:
        anna = await Connection.join(await says(bot, "Seated at"), "Anna")
        assert (anna.roster["public"], anna.roster["players"][0]["program"]) == (True, True)
        lobby = await says(bot, "Seated at")
        os.killpg(bot.pid, signal.SIGHUP)
        await play_until(anna, 2)
        server.kill()
        server.start()
        await play_until(anna, 4)
    async with staying(*flags) as bot, anna:
        assert {await says(bot, "Seated at") for _ in range(2)} == {lobby, str(anna.invite)}
        await play_until(anna, 6)
        bot.terminate()
        assert await bot.wait() == 0
        async with staying(*flags) as bot:
            end = await play_out(anna)
            assert await says(bot, "The bot in seat 0") == f"{end['result']['scores'][1]}]"


async def test_it_waits_for_its_server_and_accepts_a_rematch(server, staying):
    server.stop()
    async with staying("--tables", "1") as bot:
        await says(bot, "Waiting for the server")
        server.start()
        async with await Connection.join(await says(bot, "Seated at"), "Anna") as table:
            await play_out(table)
            await table.send({"type": "rematch"})
            rematch = await Connection.join(await says(bot, "Seated at"), "Anna")
        async with rematch:
            await play_out(rematch)
            assert rematch.roster["game"] == 2
        assert await says(bot, "Seated at") not in (str(table.invite), str(rematch.invite))


async def test_a_strategy_that_fails_costs_that_one_game(staying):
    async with staying("--strategy", f"{MINE}:careless", "--tables", "1") as bot:
        async with await Connection.join(await says(bot, "Seated at"), "Anna") as table:
            await play_out(table)
        await says(bot, "KeyError")
        assert await says(bot, "Seated at") != str(table.invite)
