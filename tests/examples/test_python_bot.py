import sys

from ladri.conformance.verdict import run_scene
from tests.docs.pages import ROOT

BOT = ROOT / "examples" / "python" / "bot.py"


async def test_the_python_bot_plays_a_game_to_its_end():
    verdict = await run_scene("game", [sys.executable, str(BOT)], patience=30)
    assert verdict.failure is None, "\n".join(verdict.lines(verbose=False))
    assert verdict.output[-1].startswith("I had seat 1. The scores: [")


def test_the_python_bot_is_under_forty_lines():
    assert len(BOT.read_text(encoding="utf-8").splitlines()) < 40
