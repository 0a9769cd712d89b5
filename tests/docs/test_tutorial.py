import json
import shlex
import subprocess
import sys

import pytest

from ladri.conformance.scenes import USUAL
from ladri.conformance.verdict import run_scene
from tests.docs.games import Recording
from tests.docs.pages import ROOT, blocks, page, section
from tests.processes import LADRI

TUTORIAL = page("tutorial")
*CLIENT, BOT = blocks(TUTORIAL, "python")


@pytest.fixture
def bot(tmp_path):
    (tmp_path / "bot.py").write_text(BOT, encoding="utf-8")
    return [sys.executable, str(tmp_path / "bot.py")]


async def test_the_lines_to_type_begin_a_game_and_make_a_move(server):
    *opening, act = map(json.loads, "".join(blocks(TUTORIAL, "json")).splitlines())
    async with Recording(server.url) as recording:
        socket = await recording.socket()
        for message in opening:
            await socket.send(message)
        while not (state := await socket.receive("state"))["offers"]:
            pass
        for offer in state["offers"]:
            del offer["questions"]
        assert json.loads(blocks(TUTORIAL, "text")[0]) in state["offers"]
        after = await socket.ask("state", **act | {"step": state["step"]})
    assert after["events"][0]["kind"] == "trained"


def test_the_client_that_it_builds_is_the_example():
    example = (ROOT / "examples" / "python" / "client.py").read_text("utf-8")
    _docstring, _, code = example.partition("\n\n")
    assert "\n\n".join(CLIENT) == code


@pytest.mark.parametrize(
    "scene",
    [each if each == "game" else pytest.param(each, marks=pytest.mark.slow) for each in USUAL],
)
async def test_the_bot_passes(bot, scene):
    verdict = await run_scene(scene, bot, patience=30)
    assert verdict.failure is None, "\n".join(verdict.lines(verbose=False))


@pytest.mark.slow
def test_the_bot_beats_random_in_the_simulator(tmp_path, bot):
    _, line = blocks(section(TUTORIAL, "6. Check it, and measure it"), "sh")[0].splitlines()
    _, *words = shlex.split(line.replace("python", shlex.quote(sys.executable)))
    report = subprocess.check_output([*LADRI, *words, "--json"], cwd=tmp_path)
    assert json.loads(report)["wins"][0] >= 6
