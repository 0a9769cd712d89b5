import asyncio
import json
import os
import shlex
import subprocess
import sys

import pytest

from ladri import Connection
from ladri.conformance.scenes import USUAL
from ladri.conformance.verdict import run_scene
from tests.docs.games import Recording
from tests.docs.pages import blocks, page, section
from tests.ladri.test_bot import play_out
from tests.processes import LADRI

TUTORIAL = page("tutorial")
FIRST, KEENER, STURDY, STRATEGY = blocks(TUTORIAL, "python")
IMPORTS = FIRST[: FIRST.index("def choose")]


async def verdict_on(tmp_path, code, scene):
    (tmp_path / "bot.py").write_text(code, encoding="utf-8")
    return await run_scene(scene, [sys.executable, str(tmp_path / "bot.py")], patience=30)


async def test_the_lines_to_type_begin_a_game_and_make_a_move(server):
    *opening, act = map(json.loads, "".join(blocks(TUTORIAL, "json")).splitlines())
    async with Recording(server.url) as recording:
        socket = await recording.socket()
        for message in opening:
            await socket.send(message)
        while not (state := await socket.receive("state"))["offers"]:
            pass
        assert json.loads(blocks(TUTORIAL, "text")[0]) in state["offers"]
        after = await socket.ask("state", **act | {"step": state["step"]})
    assert after["events"][0]["kind"] == "trained"


async def test_the_first_bot_finishes_a_game(tmp_path):
    verdict = await verdict_on(tmp_path, FIRST, "game")
    assert verdict.failure is None
    assert verdict.output[-1].startswith("The scores:")


@pytest.mark.slow
@pytest.mark.parametrize("scene", USUAL)
async def test_the_finished_bot_passes(tmp_path, scene):
    verdict = await verdict_on(tmp_path, IMPORTS + KEENER + STURDY, scene)
    assert verdict.failure is None, "\n".join(verdict.lines(verbose=False))


@pytest.fixture
def typed(tmp_path):
    """The words of a step's commands, with the tutorial's files saved."""
    (tmp_path / "bot.py").write_text(IMPORTS + KEENER + STURDY, encoding="utf-8")
    (tmp_path / "mine.py").write_text(STRATEGY, encoding="utf-8")

    def commands(step):
        for line in blocks(section(TUTORIAL, step), "sh"):
            words = shlex.split(line.replace("python", shlex.quote(sys.executable)))
            yield [*LADRI, *(word for word in words[words.index("ladri") + 1 :] if word != "&")]

    return commands


@pytest.mark.slow
def test_the_bot_and_the_strategy_are_measured_and_a_game_is_replayed(tmp_path, typed):
    def output(*words):
        return subprocess.check_output(words, cwd=tmp_path, stdin=subprocess.DEVNULL, text=True)

    bot, strategy, replay = typed("5. Measure it")
    assert json.loads(output(*bot, "--json"))["wins"][0] >= 6
    assert json.loads(output(*strategy, "--json"))["wins"][0] >= 20
    assert "mine.py:choose" in output(*replay)


@pytest.mark.slow
async def test_the_strategy_plays_whoever_comes_to_its_server(tmp_path, typed, server):
    (words,) = typed("6. Put it online")
    bot = await asyncio.create_subprocess_exec(
        *(word.replace("7171", str(server.port)) for word in words),
        cwd=tmp_path,
        stdout=subprocess.PIPE,
        env=os.environ | {"XDG_STATE_HOME": str(tmp_path), "HOME": str(tmp_path)},
    )
    try:
        invite = (await bot.stdout.readline()).decode().split()[-1]
        async with await Connection.join(invite, "Anna") as table:
            assert (await play_out(table))["result"]
            assert table.roster["players"][0]["name"] == "Robin"
            # Its next table and the scores of a quick game come in either order.
            lines = [await bot.stdout.readline() for _ in range(2)]
            assert any(line.startswith(b"Seated at") for line in lines)
    finally:
        bot.terminate()
        await bot.wait()
