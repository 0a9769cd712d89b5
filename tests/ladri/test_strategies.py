"""Programmers' own bots in `ladri simulate`."""

import json
import os
import re
import select
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from ladri import LocalGame
from tests.processes import LADRI

MINE = Path(__file__).with_name("strategies.py")
FLAWED = Path(__file__).with_name("flawed_client.py")


def simulate(bots, *args):
    words = [*LADRI, "simulate", "--json", "--bots", bots, *map(str, args)]
    return subprocess.run(words, capture_output=True, text=True)


def command(*words):
    return "cmd:" + shlex.join([sys.executable, *map(str, words)])


def test_a_class_is_made_for_each_game_hears_each_event_once_and_has_no_game_in_reach():
    run = simulate(f"{MINE}:Auditor,random", "--games", 4)
    assert run.stderr == ""
    assert json.loads(run.stdout)["wins"] == [4, 0]


@pytest.mark.slow
def test_a_strategy_that_uses_random_and_prints_gives_the_same_json_on_any_number_of_cores():
    one, two = (simulate(f"{MINE}:wander,random", "--games", 12, "--jobs", n) for n in (1, 2))
    assert json.loads(one.stdout) == json.loads(two.stdout)
    assert "a strategy may print" in two.stderr


@pytest.mark.slow
def test_an_illegal_move_is_reported_with_its_position_and_the_flags_that_repeat_it():
    run = simulate(f"random,{MINE}:unlucky", "--games", 100, "--seed", 3, "--jobs", 2)
    report = run.stderr[run.stderr.index("Error: ") :]
    assert (run.returncode, run.stdout) == (1, "")
    assert report.startswith(f"Error: {MINE}:unlucky made an illegal move.\n  {{'kind': 'take'")
    assert re.search(r'The position for seat \d, at step \d+.*\n  you     {"hand"', report)
    assert len(report.splitlines()) < 15
    flags = report.rpartition("with: ")[2].split()
    assert simulate(f"random,{MINE}:unlucky", *flags).stderr.endswith(report)


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("careless", ["raised an exception", 'return state["ofers"]', "KeyError: 'ofers'"]),
        pytest.param("asleep", ["did not answer within 0.5 s"], marks=pytest.mark.slow),
        pytest.param("forgetful", ["illegal move", "None"], marks=pytest.mark.slow),
        pytest.param("clever", ["which is not plain data"], marks=pytest.mark.slow),
        pytest.param("fatal", ["ended its process, with status 9"], marks=pytest.mark.slow),
        pytest.param("greedy", ["--deny forbids it"], marks=pytest.mark.slow),
    ],
)
def test_a_strategy_that_fails_gets_a_short_report(name, said):
    run = simulate(f"{MINE}:{name},normal", "--patience", 0.5, "--games", 2, "--deny", "take")
    assert run.returncode == 1
    for words in [*said, "The position for seat", "--seed 1 --only 1"]:
        assert words in run.stderr
    assert "python_host" not in run.stderr


@pytest.mark.slow
def test_a_strategy_imports_its_neighbours_whatever_its_own_name(tmp_path):
    (tmp_path / "neighbour.py").write_text("from ladri import BuiltInBot")
    (tmp_path / "random.py").write_text("from neighbour import BuiltInBot as Mine")
    run = simulate(f"{tmp_path / 'random.py'}:Mine,random", "--games", 2)
    assert json.loads(run.stdout)["wins"] == [2, 0]


def test_a_command_plays_from_every_seat_without_what_it_is_denied(tmp_path):
    bot = command(FLAWED)  # it makes the first move on offer, which is a take if it can be
    flags = "--deck", "quick", "--deny", "take", "--replays", tmp_path / "games"
    run = simulate(f"{bot},normal", "--games", 2, *flags)
    assert run.stderr == ""
    report, wins, seats = json.loads(run.stdout), 0, set()
    for path in (tmp_path / "games").iterdir():
        (seat,) = (
            i for i, name in enumerate(json.loads(path.read_text())["players"]) if "1." in name
        )
        winners = LocalGame.from_replay(path).result["winners"]
        wins += (seat in winners) / len(winners)
        seats.add(seat)
    assert (seats, wins) == ({0, 1}, report["wins"][0])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("bot", "said"),
    [
        (command(FLAWED, "{invite}", "illegal"), "illegal_action: you cannot pass now"),
        (
            command("-c", "exit('boom')"),
            "exited with status 1, when it was to join the table.\n  boom",
        ),
        ("cmd:no-such-program", "cannot run no-such-program"),
    ],
    ids=["illegal", "exits", "missing"],
)
def test_a_command_that_fails_gets_a_short_report(bot, said):
    run = simulate(f"{bot},normal", "--games", 2)
    assert run.returncode == 1
    assert said in run.stderr


if os.name == "posix":

    @pytest.mark.slow
    @pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
    def test_no_client_outlives_the_simulation(tmp_path, how):
        os.mkfifo(fifo := tmp_path / "alive")
        words = [*LADRI, "simulate", "--bots", f"cmd:sh -c 'sleep 99 > {fifo}',normal"]
        with subprocess.Popen(words, stderr=subprocess.PIPE) as run, fifo.open("rb") as alive:
            run.send_signal(how)
            assert b"Traceback" not in run.communicate(timeout=60)[1]
            # It reads as ended only when every process that holds it has gone.
            assert select.select([alive], [], [], 60)[0]
