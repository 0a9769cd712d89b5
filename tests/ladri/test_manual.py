"""The manual's pages on the programmers' tools."""

import re

import pytest

import ladri
from ladri.commands.bot import bot
from ladri.commands.simulate import simulate
from ladri.simulator.comparison import Comparison, Row
from ladri.simulator.report import Report
from tests.docs.pages import blocks, page, rows, section


def run(code):
    exec(code, names := {})
    return names


@pytest.mark.parametrize(
    ("name", "block", "strategy"),
    [("strategies", 0, "choose"), ("strategies", 0, "Cautious"), ("engine", 1, "Remembering")],
)
def test_each_strategy_plays_a_whole_game(name, block, strategy):
    found = run(blocks(page(name), "python")[block])[strategy]
    game = ladri.LocalGame(seed=1, deck="quick")
    players = [found() if isinstance(found, type) else found, ladri.BuiltInBot(seed=1)]
    while game.to_act is not None:
        game.act(players[game.to_act](game.decision(), game.cards))
    assert game.step > 10


def test_the_examples_of_the_engine_and_the_environments_run_to_the_end():
    assert run(blocks(page("engine"), "python")[0])["game"].result
    assert all(run(code)["env"].game.result for code in blocks(page("pettingzoo"), "python"))


def test_the_engines_page_has_every_member_and_the_simulators_every_field():
    members = {name for name in vars(ladri.LocalGame) if not name.startswith("_")}
    assert members <= set(re.findall(r"[`.](\w+)[`(]", page("engine")))
    text = section(page("simulator"), "The JSON")
    cells = re.findall(r"^\|([^|]*)", text, re.MULTILINE)
    assert set(re.findall(r"`(\w+)`", "".join(cells))) == Report.__annotations__.keys()
    assert all(f"`{name}`" in text for name in Comparison.__annotations__ | Row.__annotations__)


@pytest.mark.parametrize(("name", "command"), [("simulator", simulate), ("strategies", bot)])
def test_each_flag_is_on_its_page(name, command):
    flags = {row.split()[0] for row in rows(page(name)) if row.startswith("--")}
    assert flags == {flag for option in command.params for flag in option.opts if "--" in flag}
