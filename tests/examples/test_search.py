import json
import random
import runpy
import subprocess
import sys

import pytest

import ladri
from tests.docs.pages import ROOT

SEARCH = ROOT / "examples" / "python" / "search.py"


@pytest.fixture
def seeded():
    before = random.getstate()
    random.seed(1)
    yield
    random.setstate(before)


def test_the_search_is_under_sixty_lines():
    assert len(SEARCH.read_text(encoding="utf-8").splitlines()) < 60


def test_the_search_plays_a_whole_legal_game(seeded):
    game = ladri.LocalGame(seats=2, seed=1)
    players = [runpy.run_path(str(SEARCH))["Search"](), ladri.BuiltInBot("normal", seed=1)]
    while game.to_act is not None:
        game.act(players[game.to_act](game.decision(), game.cards))  # or raises `Refused`
    assert game.result["reason"] == "full"  # so it came late enough to search


@pytest.mark.slow
def test_the_search_beats_normal():
    """The first games of the run in docs/engine.md: a guard, and too few to be the measure."""
    command = [sys.executable, "-m", "ladri", "simulate", "--bots", "search.py:Search,normal"]
    flags = ["--games", "12", "--seed", "7", "--jobs", "1", "--json"]
    search, normal = json.loads(subprocess.check_output(command + flags, cwd=SEARCH.parent))["wins"]
    assert search > normal
