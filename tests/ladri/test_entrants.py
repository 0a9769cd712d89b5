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
from tests.docs.pages import ROOT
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
    assert "strategy_file.py" not in run.stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    ("code", "said"),
    [("def chose(): ...", "the file has: chose"), ("def choose(:", "SyntaxError")],
)
def test_a_strategy_that_cannot_load_is_explained(tmp_path, code, said):
    (tmp_path / "mine.py").write_text(code)
    run = simulate(f"{tmp_path / 'mine.py'}:choose,normal")
    assert run.returncode == 1
    assert run.stderr.count(said) == 1


@pytest.mark.slow
def test_a_strategy_imports_its_neighbours_whatever_its_own_name(tmp_path):
    (tmp_path / "neighbour.py").write_text("from ladri import BuiltInBot")
    (tmp_path / "random.py").write_text("from neighbour import BuiltInBot as Mine")
    run = simulate(f"{tmp_path / 'random.py'}:Mine,random", "--games", 2)
    assert json.loads(run.stdout)["wins"] == [2, 0]


def test_a_command_plays_from_every_seat_and_its_games_are_saved(tmp_path):
    bot = command(ROOT / "examples" / "python" / "bot.py")
    run = simulate(f"{bot},normal", "--games", 2, "--replays", tmp_path / "games")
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
        (command(FLAWED, "{invite}", "illegal"), "made an illegal move"),
        (
            command("-c", "exit('boom')"),
            "exited with status 1, when it was to join its table.\n  boom",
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
    @pytest.mark.parametrize("bot", [f"{MINE}:asleep", "cmd:sh -c 'sleep 99 > FIFO'"])
    def test_no_process_outlives_the_simulation(tmp_path, how, bot):
        os.mkfifo(fifo := tmp_path / "alive")
        bots = f"{bot.replace('FIFO', str(fifo))},normal"
        words = [*LADRI, "simulate", "--bots", bots, "--jobs", "2"]
        with subprocess.Popen(words, stderr=subprocess.PIPE) as run:
            # Either of these reads as ended only when every process that holds it has gone.
            alive = fifo.open("rb") if bot.startswith("cmd") else run.stderr
            assert alive is not run.stderr or alive.readline()
            run.send_signal(how)
            assert b"Traceback" not in run.communicate(timeout=20)[1]
            assert alive.closed or select.select([alive], [], [], 20)[0]
            alive.close()
