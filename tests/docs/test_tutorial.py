import json
import sys

import pytest

from ladri.conformance.scenes import USUAL
from ladri.conformance.verdict import run_scene
from tests.docs.games import Recording
from tests.docs.pages import blocks, page

TUTORIAL = page("tutorial")
FIRST, KEENER, STURDY = blocks(TUTORIAL, "python")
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


@pytest.mark.parametrize("scene", USUAL)
async def test_the_finished_bot_passes(tmp_path, scene):
    verdict = await verdict_on(tmp_path, IMPORTS + KEENER + STURDY, scene)
    assert verdict.failure is None, "\n".join(verdict.lines(verbose=False))
