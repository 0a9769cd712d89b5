import json
import os
import subprocess

import pytest
from click.testing import CliRunner

from ladri.commands import main
from server.game.deck_file import standard_file
from tests.processes import LADRI


def simulate(*args, **runner):
    return CliRunner(**runner).invoke(main, ["simulate", *map(str, args)], catch_exceptions=False)


def test_the_json_is_the_same_on_one_core_and_on_two_whatever_the_hash_seed():
    args = ["--games", "55", "--bots", "random,normal", "--seed", "7", "--json", "--jobs"]
    env = os.environ | {"PYTHONHASHSEED": "1"}
    two = subprocess.run([*LADRI, "simulate", *args, "2"], capture_output=True, text=True, env=env)
    assert (two.stdout, two.stderr) == (simulate(*args, 1).stdout, "")
    report = json.loads(two.stdout)
    assert report["games"] == sum(report["endings"].values()) == sum(report["wins"]) == 55
    assert report["wins"][1] >= 52
    assert report["median_rounds"] > 20
    assert report["thefts_per_game"] >= report["traps_per_game"] > 0


def test_another_seed_gives_other_games():
    one, two = (json.loads(simulate("--games", 2, "--seed", n, "--json").stdout) for n in (1, 2))
    assert one["cards"] != two["cards"]


def test_the_tables_show_wins_with_intervals_endings_and_cards():
    lines = simulate("--games", 4, "--bots", "Normal, RANDOM").stdout.splitlines()
    rows = [" ".join(line.split()) for line in lines]
    assert rows[0] == "4 bot games: normal, random. Seed 1."
    assert "1. normal 4.0 100.0% 51.0% - 100.0% " + "█" * 24 in rows
    assert "second 2.0 50.0% 15.0% - 85.0% " + "█" * 12 in rows
    assert any(row.startswith("full safes 4 100.0%") for row in rows)
    assert any(row.startswith("Skeleton key ") for row in rows)
    assert max(map(len, lines)) <= 80


def test_names_stay_text_and_bars_fall_back_where_the_output_is_not_unicode(tmp_path):
    path = tmp_path / "mine.toml"
    path.write_bytes(standard_file().replace(b"Crown", "[/b] :dog: 王".encode()))
    output = simulate("--games", 1, "--deck", path, charset="cp1252").stdout
    assert "[/b] :dog: ?" in output
    assert "####" in output


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["--bots", "normal,clever"], "'clever' is not a level; use random, normal, hard, honest"),
        (["--bots", "normal"], "one level for each of 2 to 4 seats"),
        (["--bots", "normal," * 5], "one level for each of 2 to 4 seats"),
        (["--games", 0], "--games"),
    ],
)
def test_a_wrong_flag_is_explained(args, message):
    result = simulate(*args)
    assert result.exit_code == 2
    assert message in result.stderr
