import json

import pytest
from click.testing import CliRunner

from ladri.commands import main
from server.game.deck_file import built_in_deck, parse_deck, standard_deck


def ladri(*args):
    return CliRunner().invoke(main, list(map(str, args)), catch_exceptions=False)


def test_the_printed_deck_is_the_standard_one():
    assert parse_deck(ladri("deck").stdout_bytes).cards == standard_deck().cards


def cards_simulated(deck):
    return json.loads(ladri("simulate", "--games", 1, "--deck", deck, "--json").stdout)["cards"]


def test_the_classic_deck_is_printed_and_played_by_its_name():
    classic = built_in_deck("classic").cards
    assert parse_deck(ladri("deck", "classic").stdout_bytes).cards == classic
    assert cards_simulated("classic").keys() == classic.keys()


def test_a_file_that_is_called_classic_is_still_read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "classic").write_text(ladri("deck").stdout.replace("cards.crown", "cards.tiara"))
    assert "tiara" in cards_simulated("classic")


def test_an_edited_copy_saved_by_powershell_is_the_deck_that_is_played(tmp_path):
    path = tmp_path / "mine.toml"
    text = ladri("deck").stdout.replace("cards.crown", "cards.tiara")
    path.write_text(text, "utf-16", newline="\r\n")
    cards = json.loads(ladri("simulate", "--games", 2, "--deck", path, "--json").stdout)["cards"]
    assert "crown" not in cards
    assert cards["tiara"]["taken"] > 0


@pytest.mark.parametrize("command", ["serve", "host", "play", "simulate"])
def test_a_faulty_deck_stops_a_command_with_the_file_the_place_and_the_cause(tmp_path, command):
    path = tmp_path / "mine.toml"
    path.write_text(ladri("deck").stdout.replace('effect = "dog"', 'effect = "dogg"'))
    result = ladri(command, "--deck", path)
    assert result.exit_code == 1
    assert f'{path}: [cards.dog]: unknown trap effect "dogg"; did you mean "dog"?' in result.stderr


@pytest.mark.parametrize("name", ["missing.toml", "."])
def test_a_deck_that_cannot_be_read_is_named(tmp_path, name):
    result = ladri("simulate", "--deck", tmp_path / name)
    assert result.exit_code == 1
    assert f"cannot read the deck {tmp_path / name}" in result.stderr
