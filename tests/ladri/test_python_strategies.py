"""What works under `python mine.py` works as a strategy, or the report says what to do."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

import pytest

from tests.processes import LADRI

FIRST = """
def first(state):
    offer = state["offers"][0]
    return {"kind": offer["kind"], **{key: values[0] for key, values in offer["options"].items()}}
"""
slow = pytest.mark.slow


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(code, path="mine.py"):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(FIRST + dedent(code))


def words(bot="mine.py:choose", *flags):
    flags = ["--deck", "quick", "--games", "2", "--json", *map(str, flags)]
    return [*LADRI, "simulate", "--bots", f"{bot},normal", *flags]


def simulate(*arguments):
    """This returns only when no process holds the output, as at the head of a shell's pipe."""
    return subprocess.run(words(*arguments), capture_output=True, text=True, timeout=120)


def plays(*arguments):
    run = simulate(*arguments)
    assert run.returncode == 0, run.stderr
    assert json.loads(run.stdout)["games"] >= 2
    return run


@pytest.mark.parametrize(
    ("method", "path"),
    [
        ("spawn", "mine.py"),
        pytest.param("fork", "mine.py", marks=slow),
        pytest.param("forkserver", "my-bot.py", marks=slow),
        pytest.param("spawn", "bot.v2.py", marks=slow),
    ],
)
def test_a_pool_works_and_ends_with_the_run(method, path):
    code = f"""
        import multiprocessing, concurrent.futures
        if multiprocessing.current_process().name == "MainProcess":
            multiprocessing.set_start_method({method!r})
            pool = concurrent.futures.ProcessPoolExecutor(1)
            warm = pool.submit(first, {{"offers": [{{"kind": "pass", "options": {{}}}}]}}).result()
        def choose(state, cards):
            return pool.submit(first, state).result()
    """
    write(code, path)
    assert plays(f"{path}:choose").stderr == ""


def test_it_exits_as_a_program_does_and_one_that_learns_hears_every_result_in_one_process():
    write("""
        import atexit, json
        log, results = open("log", "w"), []
        atexit.register(lambda: json.dump(results, open("results", "w")))
        class Learner:
            def __call__(self, state, cards):
                log.write("move\\n")
                return first(state)
            def game_over(self, state, cards):
                log.write(state["events"][-1]["kind"] + "\\n")
                results.append(state["result"]["winners"].count(state["seat"]))
    """)
    report = json.loads(plays("mine.py:Learner", "--games", 16).stdout)
    results = json.loads(Path("results").read_text())
    assert len(results) == Path("log").read_text().count("move\nended\n") == 16
    assert sum(results) >= report["wins"][0]


@slow
def test_a_file_that_it_keeps_open_is_not_overwritten_by_a_copy_on_another_core():
    write("""
        import os
        log = open("log", "w")
        def choose(state, cards):
            print(os.getpid(), file=log)
            os.write(2, b".")
            return first(state)
    """)
    moves = len(plays("mine.py:choose", "--games", 16).stderr)
    assert len(Path("log").read_text().split()) == moves


@pytest.mark.parametrize("bot", ["team/bot.py:choose", pytest.param("team.bot:choose", marks=slow)])
@pytest.mark.parametrize("init", [False, pytest.param(True, marks=slow)])
def test_a_module_of_a_package_has_its_relative_imports(bot, init):
    write("", "team/util.py")
    write("from .util import first\nchoose = lambda state, cards: first(state)", "team/bot.py")
    if init:
        write("from .bot import choose", "team/__init__.py")
    plays(bot)


def test_a_script_has_its_pickles_its_arguments_its_neighbours_and_its_numbers():
    write("", "bots/protocol.py")
    write(
        """
        import argparse, dataclasses, pickle, subprocess
        import numpy as np
        from protocol import first
        parser = argparse.ArgumentParser()
        parser.add_argument("--depth", default=2)
        print("depth", parser.parse_args().depth)
        @dataclasses.dataclass
        class Model:
            size: "int"
        if __name__ == "__main__":
            pickle.dump(Model(3), open("model", "wb"))
        else:
            assert pickle.load(open("model", "rb")) == Model(3)
            subprocess.run("echo from a child", shell=True)
        async def choose(state, cards):
            return {key: np.array(value) for key, value in first(state).items()}
        """,
        "bots/mine.py",
    )
    subprocess.run([sys.executable, "bots/mine.py"], check=True)
    assert plays("bots/mine.py:choose").stderr.split() == ["depth", "2", "from", "a", "child"]


@slow
def test_a_strategy_that_lingers_is_stopped_and_still_saves():
    write("""
        import atexit, threading
        threading.Thread(target=threading.Event().wait).start()
        atexit.register(print, "saved")
        choose = lambda state, cards: first(state)
    """)
    said = plays().stderr
    assert "needs daemon=True" in said
    assert said.endswith("saved\n")


@slow
@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("def chose(): ...", "the file has: first, chose"),
        ("def choose(:", "SyntaxError"),
        ("import no_such_library", f"install what it imports for {sys.executable}"),
        ("exit('give me a model')", 'under `if __name__ == "__main__":`'),
        ("class choose: ...", "needs a method `__call__(self, state, cards)`"),
        ("def choose(state, cards): breakpoint(); return 1", "call it on a LocalGame"),
        ("def choose(state, cards): return first(state) | {'safe': 0.5}", "no action holds 0.5"),
        (
            "choose = lambda s, c: first(s)\nchoose.game_over = lambda s, c: 1 / 0",
            "ZeroDivisionError",
        ),
    ],
)
def test_what_cannot_work_is_explained(code, said):
    write(code)
    run = simulate()
    assert run.returncode == 1
    assert run.stderr.count(said) == 1
    assert "python_host" not in run.stderr


if os.name == "posix":

    @slow
    @pytest.mark.parametrize("how", [None, signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
    def test_all_that_it_started_ends_after_a_timeout_or_a_signal_and_it_still_saves(how):
        write("""
            import atexit, concurrent.futures, os, time
            pool = concurrent.futures.ProcessPoolExecutor(2)
            atexit.register(print, "saved")
            def think():
                os.write(2, b"thinking\\n")
                time.sleep(600)
            def choose(state, cards):
                pool.submit(think).result()
        """)
        flags = ["--games", 100, "--jobs", 2, "--patience", 600 if how else 1]
        with subprocess.Popen(words("mine.py:choose", *flags), stderr=subprocess.PIPE) as run:
            assert run.stderr.readline() == b"thinking\n"
            if how:
                assert run.stderr.readline() == b"thinking\n"
                run.send_signal(how)
            said = run.communicate(timeout=60)[1]
        assert said.count(b"saved") >= (2 if how else 1)
        assert b"Traceback" not in said
