"""The Node example, which shares no code with ladri, passes the scenes of `check-client`."""

import shutil
from pathlib import Path

import pytest

from ladri.conformance.scenes import USUAL
from ladri.conformance.verdict import run_scene

BOT = Path(__file__).resolve().parents[2] / "examples" / "node" / "bot.js"


@pytest.mark.slow
@pytest.mark.parametrize("name", USUAL)
async def test_the_node_bot_passes(name: str) -> None:
    if shutil.which("node") is None:
        pytest.skip("node is not installed")
    if not (BOT.parent / "node_modules").is_dir():
        pytest.skip("run `npm install --ignore-scripts --no-package-lock` in examples/node")

    assert (await run_scene(name, ["node", str(BOT)], patience=30)).failure is None
