import json
import re

import pytest
from click.testing import CliRunner

from ladri.commands import main
from server.game.deck_file import built_in, parse_deck
from tests.web.browser import chromium


def ladri(*args):
    return CliRunner().invoke(main, list(map(str, args)), catch_exceptions=False)


def test_the_printed_deck_is_the_standard_one():
    assert parse_deck(ladri("deck").stdout_bytes).cards == built_in("standard").cards


def cards_simulated(deck):
    return json.loads(ladri("simulate", "--games", 1, "--deck", deck, "--json").stdout)["cards"]


def test_the_classic_deck_is_printed_and_played_by_its_name():
    classic = built_in("classic").cards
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


def test_the_kit_has_every_card_of_a_deck_file_and_that_decks_rules(tmp_path):
    deck, kit = tmp_path / "mine.toml", tmp_path / "kit.html"
    deck.write_text(
        ladri("deck").stdout.replace('"Crown"', '"<b>$Tiara"') + "[rules]\nabilities = 1"
    )
    assert ladri("deck", deck, "--print", kit, "--lang", "en").exit_code == 0
    page = kit.read_text("utf-8")
    assert page.count('class="card ') == 52
    assert page.count("&lt;b&gt;$Tiara") == 2
    assert "Everyone starts with one cube of each colour." in page


def test_the_kit_is_never_written_over_a_deck(tmp_path):
    deck = tmp_path / "mine.toml"
    deck.write_text("my deck")
    result = ladri("deck", "--print", deck)
    assert (result.exit_code, deck.read_text()) == (2, "my deck")
    assert "ladri deck mine.toml --print kit.html" in result.stderr


def test_a_kit_that_cannot_be_written_is_named(tmp_path):
    result = ladri("deck", "--print", tmp_path / "missing" / "kit.html")
    assert result.exit_code == 1
    assert f"cannot write {tmp_path / 'missing' / 'kit.html'}" in result.stderr


@pytest.mark.slow
def test_each_sheet_of_the_wordiest_kit_prints_as_one_page_of_a4_or_letter(tmp_path):
    kit = tmp_path / "kit.html"
    ladri("deck", "quick", "--print", kit, "--lang", "it")
    with chromium() as browser:
        page = browser.new_page()
        page.goto(kit.as_uri())
        pages = [len(re.findall(rb"/Type /Page\b", page.pdf(format=f))) for f in ("A4", "Letter")]
        assert pages == [page.locator(".sheet").count()] * 2 == [12, 12]


def test_the_rules_command_explains_the_deck_that_it_is_given():
    said = " ".join(ladri("rules", "--deck", "quick", "--lang", "en").stdout.split())
    assert "When someone has 6 cards in their safes" in said
