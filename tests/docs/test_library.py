import asyncio
import re
import subprocess
import sys
from typing import get_args

import pytest

import ladri
from client_cli.link import Reason
from ladri.commands.bot import bot
from ladri.commands.simulate import simulate
from ladri.simulator.report import Report
from tests.docs.pages import blocks, page, rows, section

LIBRARY = page("library")


async def test_the_example_plays_a_game(server):
    code = blocks(LIBRARY, "python")[0]
    process = await asyncio.create_subprocess_exec(
        sys.executable, "-c", code, f"localhost:{server.port}", stdout=subprocess.PIPE
    )
    output, _ = await process.communicate()
    assert (process.returncode, output[:13]) == (0, b"The scores: [")


def test_the_page_lists_just_the_names_that_are_exported():
    cells = "".join(re.findall(r"^\|([^|]*)", LIBRARY.split("\n## ")[0], re.MULTILINE))
    assert sorted(re.findall(r"`(\w+)", cells)) == sorted(ladri.__all__)


def test_the_page_lists_every_reason_for_a_failure():
    assert tuple(rows(section(LIBRARY, "When it fails"))) == get_args(Reason)


def run(code):
    exec(code, names := {})
    return names


@pytest.mark.parametrize(
    ("name", "block", "strategy"),
    [("strategies", 0, "choose"), ("strategies", 0, "Cautious"), ("engine", 1, "Remembering")],
)
def test_each_strategy_in_the_manual_plays_a_whole_game(name, block, strategy):
    found, game = run(blocks(page(name), "python")[block])[strategy], ladri.LocalGame(seed=1)
    players = [found() if isinstance(found, type) else found, ladri.BuiltInBot(seed=1)]
    while game.to_act is not None:
        game.act(players[game.to_act](game.decision(), game.cards))
    assert game.step > 20


def test_the_examples_of_the_engine_and_the_environment_run_to_the_end():
    assert run(blocks(page("engine"), "python")[0])["game"].result
    assert run(blocks(page("pettingzoo"), "python")[0])["env"].game.result


def test_the_engines_page_has_every_member_and_the_simulators_every_field():
    members = {name for name in vars(ladri.LocalGame) if not name.startswith("_")}
    assert members <= set(re.findall(r"[`.](\w+)[`(]", page("engine")))
    cells = re.findall(r"^\|([^|]*)", section(page("simulator"), "The JSON"), re.MULTILINE)
    assert set(re.findall(r"`(\w+)`", "".join(cells))) == Report.__annotations__.keys()


@pytest.mark.parametrize(("name", "command"), [("simulator", simulate), ("strategies", bot)])
def test_each_flag_is_on_its_page(name, command):
    flags = {row.split()[0] for row in rows(page(name)) if row.startswith("--")}
    assert flags == {flag for option in command.params for flag in option.opts if "--" in flag}
