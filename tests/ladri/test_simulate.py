import json
import os
import signal
import subprocess

import pytest
from click.testing import CliRunner

from ladri.commands import main
from server.game.deck_file import built_in_file
from tests.processes import LADRI


def simulate(*args, **runner):
    return CliRunner(**runner).invoke(main, ["simulate", *map(str, args)], catch_exceptions=False)


@pytest.mark.slow
def test_the_json_is_the_same_on_one_core_and_on_two_whatever_the_hash_seed():
    args = ["--games", "55", "--bots", "random,normal", "--seed", "7", "--json", "--jobs"]
    env = os.environ | {"PYTHONHASHSEED": "1"}
    two = subprocess.run([*LADRI, "simulate", *args, "2"], capture_output=True, text=True, env=env)
    assert (two.stdout, two.stderr) == (simulate(*args, 1).stdout, "")
    report = json.loads(two.stdout)
    assert report["games"] == sum(report["endings"].values()) == sum(report["wins"]) == 55
    assert report["wins"][1] >= 50
    assert report["median_rounds"] > 20
    assert report["thefts_per_game"] >= report["traps_per_game"] > 0


def test_another_seed_gives_other_games():
    one, two = (json.loads(simulate("--games", 2, "--seed", n, "--json").stdout) for n in (1, 2))
    assert one["cards"] != two["cards"]


def test_the_tables_show_wins_with_intervals_endings_and_cards():
    lines = simulate("--games", 4, "--bots", "Normal, RANDOM").stdout.splitlines()
    rows = [" ".join(line.split()) for line in lines]
    assert rows[0] == "4 bot games: normal, random. Seed 1."
    assert rows[1] == "Deck standard, with the draft's rules."
    assert any(row.startswith("A sale brings the whole value ") for row in rows)
    assert any(row.startswith("upgrade ") for row in rows)
    assert any(row.startswith("cubes ") for row in rows)
    assert "1. normal 4.0 100.0% 51.0% - 100.0% " + "━" * 24 in rows
    assert any(row.startswith("second 2.0 50.0% ") for row in rows)
    assert any(row.startswith("full safes 4 100.0%") for row in rows)
    assert any(row.startswith("Locksmith ") for row in rows)
    assert max(map(len, lines)) <= 80


def test_decks_are_compared_on_the_same_deals_and_only_real_differences_are_marked():
    decks = "--deck", "standard", "--deck", "quick", "--deck", "standard"
    found = json.loads(simulate(*decks, "--bots", "normal,normal", "--games", 32, "--json").stdout)
    standard, quick, again = found["decks"]
    assert standard == again
    assert (quick["deck"], quick["house_rules"]["cards_to_end"]) == ("quick", 6)
    assert quick["median_first_theft"] < standard["median_first_theft"]
    marks = {row["measure"]: row["beyond_chance"] for row in found["comparison"]}
    assert marks["Per game: upgrade"] == [False, True, False]
    assert not any(first or last for first, _, last in marks.values())


def test_a_comparison_names_each_decks_rules_and_says_which_hard_has_not_learned(tmp_path):
    (mine := tmp_path / "mine.toml").write_text("[rules]\ncards_to_end = 1")
    decks = "--deck", "quick", "--deck", mine, "--replays", tmp_path
    lines = simulate(*decks, "--bots", "hard,normal", "--games", 1).stdout.splitlines()
    rows = [" ".join(line.split()) for line in lines]
    own = rows.index("Deck mine.toml, with house rules: cards_to_end = 1.")
    assert [i for i, row in enumerate(rows) if "`hard` has not learned" in row] == [own + 1]
    assert "quick mine.toml" in rows
    assert (tmp_path / "deck-2" / "game-1.json").exists()


@pytest.mark.skipif(os.name != "posix", reason="sends a signal to a process group")
def test_ctrl_c_gives_the_report_of_the_games_so_far(tmp_path):
    args = ["--deck", "quick", "--json", "--jobs", "2"]
    words = [*LADRI, "simulate", *args, "--games", "999999", "--replays", tmp_path]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(words, start_new_session=True, **pipes) as run:
        while not (tmp_path / "game-7.json").exists():
            with pytest.raises(subprocess.TimeoutExpired):
                run.wait(0.05)
        os.killpg(run.pid, signal.SIGINT)
        output, errors = run.communicate()
    assert (run.returncode, errors) == (130, b"")
    report = json.loads(output)
    assert report["partial"]
    whole = simulate(*args[:3], "--jobs", 1, "--games", report["games"]).stdout
    assert json.loads(whole) == report | {"partial": False}


def test_a_denied_bot_does_without_and_its_wins_are_given_over_a_fair_share(tmp_path):
    args = ["--games", 12, "--deny", "Stash", "--deny", "rob,toolkit"]
    report = json.loads(simulate(*args, "--json", "--jobs", 1, "--replays", tmp_path).stdout)
    assert report["denied"] == {
        "what": ["stash", "rob", "toolkit"],
        "ratio": 0,
        "interval": [0, pytest.approx(3 * report["win_intervals"][0][1])],
    }
    made = {True: set(), False: set()}
    for replay in (json.loads(path.read_text()) for path in tmp_path.iterdir()):
        for move in replay["moves"]:
            denied = replay["players"][move["seat"]].startswith("1.")
            made[denied] |= {move["action"]["kind"], move["action"].get("card")}
    assert made[False] - made[True] >= {"rob", "toolkit"}
    assert "bot 1 wins 0.00 times a fair share" in simulate(*args, "--only", 1).stdout
    assert "game-1.json exists already" in simulate("--only", 1, "--replays", tmp_path).stderr


def test_names_stay_text_even_where_the_output_is_not_unicode(tmp_path):
    path = tmp_path / "mine.toml"
    path.write_bytes(built_in_file("standard").replace(b"Crown", "[/b] :dog: 王".encode()))
    output = simulate("--games", 1, "--deck", path, charset="cp1252").stdout
    assert "[/b] :dog: ?" in output


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["--bots", "normal,clever"], "'clever' is not a level; use random, normal, hard, honest"),
        (["--bots", "normal"], "one bot for each of 2 to 4 seats"),
        (["--bots", "normal," * 5], "one bot for each of 2 to 4 seats"),
        (["--games", 0], "--games"),
        (["--bots", "mine.py,normal"], "as in mine.py:choose"),
        (["--bots", "~mine.py:choose,normal"], "there is no file ~mine.py"),
        (["--bots", "Missing.py:choose,normal"], "there is no file Missing.py"),
        (["--bots", "cmd:,normal"], "needs a command"),
        (["--deny", "steal"], "'steal' is neither an action (take,"),
    ],
)
def test_a_wrong_flag_is_explained(args, message):
    result = simulate(*args)
    assert result.exit_code == 2
    assert message in result.stderr
